// Checks of the other libraries in the process, where Tagline stands in for another MPI.
#pragma once

#include <string>

namespace tagline {

// For the calls that start MPI. Throws if the program or one of its libraries was built for another
// ABI, or if one of its calls would reach another MPI library.
void check_loaded_libraries();

// Code of another ABI may also be loaded after MPI has started.
std::string why_a_handle_may_be_invalid();

// Ends the job, since code of another MPI has called one of that MPI's private functions.
[[noreturn]] void refuse_foreign_call(const char* name);

}  // namespace tagline
