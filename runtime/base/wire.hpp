// Plain values as bytes, for the notes that processes send each other. All hosts of a job have one
// byte order.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/base/error.hpp"

namespace tagline {

template <class T>
std::string_view bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would be sent unset");
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Removes a T from the front of `bytes`.
template <class T>
T take(std::string_view& bytes) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (bytes.size() < sizeof(T)) fail(ErrorClass::intern, "a note from a peer is too short");
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace tagline
