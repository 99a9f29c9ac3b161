// Settles the hosts of a run, from options, files and the scheduler's allocation.
#pragma once

#include "launcher/command/command_line.hpp"

namespace tagline::launcher {

// Also settles the binding, and the count of a single program without -n. Throws a Failure or an
// Error.
void choose_hosts(CommandLine& line, const Environment& inherited);

}  // namespace tagline::launcher
