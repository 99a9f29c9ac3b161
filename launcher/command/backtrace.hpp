// `mpiexec --backtrace HEADLINE [FILE ADDRESS]...`, which a rank runs when it has crashed.
#pragma once

#include "runtime/base/words.hpp"

namespace tagline::launcher {

// The headline, and a line for each frame. `arguments` are those after the option.
std::string backtrace_text(const Words& arguments);

}  // namespace tagline::launcher
