// The parents' root opens a port and asks the launcher for a job, which connects in its MPI_Init.
#pragma once

#include "runtime/base/function_ref.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::process {

struct SpawnCount {
  int asked;
  int started;
};

// Only the root calls `read_arguments`. Every rank learns the counts of each program, even if its
// processes then fail to start.
Ref<Comm> spawn(Bootstrap& bootstrap, Comm& comm, int root,
                FunctionRef<std::vector<ProgramToSpawn>()> read_arguments,
                std::vector<SpawnCount>& counts);

// Does nothing unless the job was spawned.
void connect_to_parents(Comm& world, const Job& job);

}  // namespace tagline::process
