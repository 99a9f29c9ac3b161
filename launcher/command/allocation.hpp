// The hosts that Slurm has given to the job in which mpiexec runs.
#pragma once

#include "launcher/host/host.hpp"

namespace tagline::launcher {

// Empty outside an allocation. Throws a Failure if Slurm's variables cannot be read.
HostList slurm_allocation(const Environment& environment);

}  // namespace tagline::launcher
