// Checks of the other libraries in the process, where Tagline stands in for another MPI.
#pragma once

namespace tagline {

// For the calls that start MPI. Throws if the program was built for another ABI, or if one of its
// calls would reach another MPI library. A caller in Fortran is refused.
void check_loaded_libraries();

// Ends the job with a message that Fortran is not supported.
[[noreturn]] void refuse_fortran();

}  // namespace tagline
