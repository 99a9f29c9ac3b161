#pragma once

namespace tagline {

// An address within the instruction by which this thread called the library. Null if unknown.
const void* find_caller() noexcept;

}  // namespace tagline
