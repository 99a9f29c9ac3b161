// What the kernel has mapped in this process.
#pragma once

#include "runtime/check/footprint.hpp"

namespace tagline::check {

enum class Protection : std::uint8_t { unmapped, inaccessible, read_only, writable };

// The least of any of its bytes. An answer of `wanted` or more may be out of date; any other is
// not.
Protection protection_of(Span span, Protection wanted);

// What brk() has given so far.
Span main_heap();

}  // namespace tagline::check
