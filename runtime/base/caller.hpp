// The call site: the place in the program from which a thread has called the library.
#pragma once

#include <cstdint>

namespace tagline {

// Whether the address is in the library's own code.
bool is_library_code(const void* address) noexcept;

// An address within the instruction by which this thread called the library. Null if unknown.
const void* find_caller() noexcept;

// The same, in a few nanoseconds once it has met that site. It needs the engine lock, and
// the calling function's __builtin_return_address(0) and __builtin_dwarf_cfa().
const void* find_caller_quickly(std::uintptr_t resume_at, std::uintptr_t frame) noexcept;

}  // namespace tagline
