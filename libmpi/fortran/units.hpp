#pragma once

namespace tagline::fortran {

// Writes out what gfortran's runtime holds for the program's files, because the job is about to be
// aborted. It does nothing in a process without that runtime.
void flush_units() noexcept;

}  // namespace tagline::fortran
