// The ways to start an agent on a host: directly, through ssh, or through Slurm's srun.
#pragma once

#include "launcher/command/options.hpp"

namespace tagline::launcher {

struct Route {
  // The command, whose standard input and output become the link.
  Program starter;
  bool is_local = false;
  // The variables that describe a host or a login, and so are not carried over from mpiexec's.
  Words host_variables;
};

// `own_file` is the path of mpiexec, which has to be the same on every host.
Route route_to(const std::string& host, const HostOptions& options, const std::string& own_file);

}  // namespace tagline::launcher
