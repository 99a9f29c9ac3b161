// The options of other launchers that change nothing here, and those that are refused.
#pragma once

#include "launcher/command/command_line.hpp"

namespace tagline::launcher {

// `name` has no dashes in front. False if no launcher has it. Throws a Failure if it is refused.
bool read_foreign_option(const std::string& name, OptionReader& reader);

}  // namespace tagline::launcher
