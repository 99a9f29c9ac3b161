// Making a program load Tagline in place of the MPI library that it was built with.
#pragma once

#include <string>

#include "launcher/host/host.hpp"
#include "runtime/base/installation.hpp"

namespace tagline::launcher {

// Changes the program's environment. `path` is its file.
void substitute(Program& program, const std::string& path, const HostPlan& plan,
                const Installation& installation);

// Takes out what an outer mpiexec put in, and leaves the user's own entries.
void undo_substitution(Environment& environment);

}  // namespace tagline::launcher
