// A signal handler can do next to nothing itself, so it has Tagline's mpiexec do the work.
#pragma once

namespace tagline::observe {

// Ahead of any handler that needs it.
void locate_helper_program();
// Runs it to its end, and is true if it succeeds. This fills in the first argument, and the last is
// null. It allocates nothing.
bool run_helper_program(const char** arguments) noexcept;

}  // namespace tagline::observe
