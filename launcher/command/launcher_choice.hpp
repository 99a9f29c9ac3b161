// Whose allocation mpiexec runs in, and what reaches the other hosts.
#pragma once

#include "launcher/command/command_line.hpp"

namespace tagline::launcher {

// Gives the allocation, which may be empty. Throws a Failure or an Error.
HostList choose_launcher(const LauncherRequest& request, const Environment& inherited,
                         HostOptions& options);

}  // namespace tagline::launcher
