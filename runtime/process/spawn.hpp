// The parents' root opens a port and asks the launcher for a job, which connects in its MPI_Init.
#pragma once

#include "runtime/base/function_ref.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::process {

// Only the root calls `read_arguments`. Every rank learns the number of processes that it asked
// for, even if they then fail to start.
Ref<Comm> spawn(Bootstrap& bootstrap, Comm& comm, int root,
                FunctionRef<std::vector<ProgramToSpawn>()> read_arguments, int& processes);

// Does nothing unless the job was spawned.
void meet_parents(Comm& world, const Job& job);

}  // namespace tagline::process
