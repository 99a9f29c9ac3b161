// The MCA parameters and variables by which users tell other launchers where ranks run. Options win
// over them. These functions throw a Failure.
#pragma once

#include "launcher/command/command_line.hpp"

namespace tagline::launcher {

// Those of --mca.
void read_mca_options(CommandLine& line);
// Those in the environment, and those that -x, -env and -genv set.
void read_foreign_variables(CommandLine& line, const Environment& inherited);

}  // namespace tagline::launcher
