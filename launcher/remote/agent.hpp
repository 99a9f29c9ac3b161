// mpiexec as it runs on each host of a job that has several: a LocalHost at the end of a Link.
#pragma once

#include <optional>

#include "launcher/system/event_loop.hpp"
#include "runtime/base/words.hpp"

namespace tagline::launcher {

struct AgentOptions {
  // Its link is standard output alone, which is a socket, and its standard input is the job's.
  bool is_beside_mpiexec;
  Duration timeout;

  Words to_arguments() const;
  // Nothing unless the arguments are those of an agent.
  static std::optional<AgentOptions> from_arguments(const Words& arguments);
};

// Gives the exit status. No rank outlives the link.
int run_agent(const AgentOptions& options);

}  // namespace tagline::launcher
