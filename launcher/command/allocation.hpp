// The hosts that a scheduler has given to the job in which mpiexec runs.
#pragma once

#include "launcher/command/options.hpp"

namespace tagline::launcher {

// Empty outside an allocation. They throw if the scheduler's variables or files cannot be read.
HostList slurm_allocation(const Environment& environment);
HostList allocation_of(Launcher scheduler, const Environment& environment);

// The allocation is not this mpiexec's to fill if it is a rank, or one of several tasks.
bool is_part_of_parallel_job(const Environment& environment);

}  // namespace tagline::launcher
