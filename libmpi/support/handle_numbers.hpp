// Handles as integers, for Fortran (MPI 5.0, 19.3.4) and for serialization (20.4.5). A handle's
// number is its value, except where an ABI's predefined handles are addresses.
#pragma once

#include <span>

#include "libmpi/support/handles.hpp"

#if __has_include("numbered_handles.hpp")
#include "numbered_handles.hpp"
#else
namespace tagline::abi {
template <class Handle>
std::span<const Handle> numbered_handles(Handle /*kind*/) {
  return {};
}
}  // namespace tagline::abi
#endif

namespace tagline {

template <class Handle>
int number_of_handle(Handle handle) {
  int number = 0;
  for (const Handle predefined : abi::numbered_handles(handle)) {
    if (predefined == handle) return number;
    ++number;
  }
  return static_cast<int>(value_of_handle(handle));
}

// A number that names nothing gives a handle that names nothing, as the standard asks.
template <class Handle>
Handle handle_with_number(int number) {
  const auto predefined = abi::numbered_handles(Handle{});
  const auto value = static_cast<std::uint32_t>(number);
  return value < predefined.size() ? predefined[value] : handle_with_value<Handle>(value);
}

}  // namespace tagline
