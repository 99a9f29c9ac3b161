#pragma once

namespace tagline::watch {

// Writes out what the program has printed in C, C++, Fortran or Python, because the job is about to
// be ended. It lets go of the engine lock, and may block for good, so the end must not depend on
// it.
void flush_program_output();

}  // namespace tagline::watch
