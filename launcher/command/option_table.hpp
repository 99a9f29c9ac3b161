// The options that mpiexec honours.
#pragma once

#include "launcher/command/command_line.hpp"

namespace tagline::launcher {

// `name` has no dashes in front. False if there is no such option.
bool read_own_option(const std::string& name, OptionReader& reader);

// The table of options for --help.
std::string describe_options();

}  // namespace tagline::launcher
