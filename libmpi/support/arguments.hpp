// Checks and conversions of plain arguments. Those of handles are in a header for each kind.
#pragma once

#include <climits>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "abi.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/hints.hpp"

namespace tagline {
namespace arg {

template <class T>
T* not_null(T* pointer, const char* name) {
  if (rarely(!pointer)) fail(ErrorClass::arg, name, " is a null pointer");
  return pointer;
}

// Where a result goes. Take it before doing anything that could not be undone.
template <class T>
T& out(T* pointer, const char* name) {
  return *not_null(pointer, name);
}

inline std::int64_t count(MPI_Count value) {
  if (rarely(value < 0)) fail(ErrorClass::count, "count ", value, " is negative");
  return value;
}

// An array may be null if it is empty.
template <class T>
std::span<T> array(T* first, MPI_Count length, const char* name) {
  if (count(length) > 0) not_null(first, name);
  return {first, static_cast<std::size_t>(length)};
}

inline std::string_view string(const char* value, const char* name) {
  return not_null(value, name);
}

}  // namespace arg

// Writes as much of `value` as fits in `capacity` bytes with its terminator, and gives the length.
inline int write_string(std::string_view value, char* out, int capacity) {
  value = value.substr(0, capacity - 1);
  if (!value.empty()) std::memcpy(out, value.data(), value.size());
  out[value.size()] = '\0';
  return static_cast<int>(value.size());
}

// For the results that the standard makes MPI_UNDEFINED when they do not fit their type.
template <class Integer>
Integer or_undefined(std::int64_t value) {
  return sizeof(Integer) < sizeof value && value > INT_MAX ? MPI_UNDEFINED
                                                           : static_cast<Integer>(value);
}

}  // namespace tagline
