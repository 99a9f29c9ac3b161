// Error classes as the ABI numbers them. Tagline's own codes are the classes themselves.
#pragma once

#include <optional>
#include <string>

#include "runtime/base/error.hpp"

namespace tagline {

int code_of(ErrorClass error_class);
int code_of(const Error& error);
// Nothing for a number that is not one of the standard's classes.
std::optional<ErrorClass> class_of(int code);

// A code has no room for details, so each thread keeps those of its latest error.
void remember_detail(int code, const char* message);
// "MPI_ERR_RANK: invalid rank", and the details if this thread's latest error had that code.
std::string describe(ErrorClass error_class);

// Throws if a callback of the program returned an error.
void check_callback(int code, const char* callback);

}  // namespace tagline
