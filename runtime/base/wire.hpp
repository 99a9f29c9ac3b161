// Values as bytes, for what ranks, mpiexec and its agents send each other. All hosts of a job have
// one byte order.
//
// A plain value travels as it lies in memory, a string or container as a 32-bit count and then its
// elements, and any other record as the members that its overload of wire_members() ties together.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "runtime/base/error.hpp"

namespace tagline {

struct MalformedMessage : Error {
  MalformedMessage() : Error(ErrorClass::intern, "a message from a peer is malformed") {}
};

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_malformed() { throw MalformedMessage(); }

// For the parameter of wire_members(), so that one list serves both writing and reading.
template <class T, class Record>
concept MaybeConst = std::is_same_v<std::remove_const_t<T>, Record>;

template <class T>
std::string_view bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would be sent unset");
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Adds a value to the end of `bytes`.
template <class T>
void serialize_to(std::string& bytes, const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    bytes.append(bytes_of(static_cast<std::uint32_t>(value.size()))).append(value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    bytes += bytes_of(value);
  } else if constexpr (requires { value.size(); }) {
    serialize_to(bytes, static_cast<std::uint32_t>(value.size()));
    for (const auto& element : value) serialize_to(bytes, element);
  } else if constexpr (requires { value.second; }) {
    serialize_to(bytes, value.first);
    serialize_to(bytes, value.second);
  } else {
    std::apply([&](const auto&... members) { (serialize_to(bytes, members), ...); },
               wire_members(value));
  }
}

std::string serialize(const auto&... values) {
  std::string bytes;
  (serialize_to(bytes, values), ...);
  return bytes;
}

// Removes a T from the front of `bytes`, or throws MalformedMessage. A string_view points into
// them.
template <class T>
T take(std::string_view& bytes) {
  if constexpr (std::is_same_v<T, bool>) {
    return take<char>(bytes) != 0;
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    const auto length = take<std::uint32_t>(bytes);
    if (bytes.size() < length) throw_malformed();
    bytes.remove_prefix(length);
    return T(bytes.data() - length, length);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    if (bytes.size() < sizeof(T)) throw_malformed();
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
    return value;
  } else if constexpr (requires { typename T::value_type; }) {
    // It grows with what is really there, so a wrong count takes no memory.
    T container;
    for (auto left = take<std::uint32_t>(bytes); left > 0; --left) {
      if constexpr (requires { typename T::mapped_type; }) {
        auto key = take<typename T::key_type>(bytes);
        container.emplace(std::move(key), take<typename T::mapped_type>(bytes));
      } else {
        container.push_back(take<typename T::value_type>(bytes));
      }
    }
    return container;
  } else {
    T record{};
    std::apply([&]<class... Types>(Types&... members) { ((members = take<Types>(bytes)), ...); },
               wire_members(record));
    return record;
  }
}

}  // namespace tagline
