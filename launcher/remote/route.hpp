// The ways to start an agent on a host: directly, through ssh, or through a scheduler.
#pragma once

#include "launcher/command/options.hpp"

namespace tagline::launcher {

struct Route {
  // The command, whose standard input and output become the link.
  Program starter;
  bool is_local = false;
  bool inherits_input = false;  // Whether the agent gets mpiexec's standard input itself.
  // The variables that describe a host or a login, and so are not carried over from mpiexec's.
  Words host_variables;
};

// `own_file` is the path of mpiexec, which has to be the same on every host. `gpus` is how many
// srun is to ask for, if it has to say.
Route route_to(const std::string& host, const HostOptions& options, const std::string& own_file,
               std::optional<int> gpus = {});

}  // namespace tagline::launcher
