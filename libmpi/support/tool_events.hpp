// What the rest of the library tells the tool information interface, and asks of it.
#pragma once

namespace tagline::tools {

// Raises the event "error_raised". The program's callbacks run before it returns.
void announce_error(int code, int error_class);

// The wording of an MPI_T_ERR_* code, or null for any other number.
const char* describe_code(int code);

}  // namespace tagline::tools
