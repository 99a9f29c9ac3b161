// A driver's error in a copy that cannot report it, as one in the middle of a collective. The
// operation goes on so that no other rank waits for ever, and the error comes at the end of the MPI
// call. If the helper thread made the copy, that is the program's next call.
#pragma once

#include <exception>

namespace tagline::gpu {

inline constinit bool has_failure = false;

// The first one stays.
void keep_failure(std::exception_ptr failure) noexcept;
[[noreturn, gnu::cold, gnu::noinline]] void raise_failure();

}  // namespace tagline::gpu
