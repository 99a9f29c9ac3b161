// Typed memory, as a call names it, and its conversion to and from a sequence of bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/base/hints.hpp"
#include "runtime/datatype/datatype.hpp"

namespace tagline {

// base + displacement, also where base is MPI_BOTTOM and pointer arithmetic would be undefined.
inline std::byte* displaced(const void* base, std::int64_t displacement) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(base) +
                                      static_cast<std::uintptr_t>(displacement));
}

// It owns neither the memory nor the type. Data to be sent is only read.
struct Buffer {
  void* base;
  std::int64_t count;
  const Datatype* type;

  // Zero for a custom type, whose length only its stream knows.
  std::int64_t bytes() const { return count * type->size(); }
  bool is_contiguous() const {
    return usually(type->is_dense()) || (count <= 1 && type->is_single_run());
  }
  // The first byte of a contiguous buffer.
  std::byte* start() const { return displaced(base, type->true_lower_bound()); }
  Buffer slice(std::int64_t first_element, std::int64_t elements) const {
    return {displaced(base, first_element * type->extent()), elements, type};
  }
};

inline Buffer byte_buffer(const void* start, std::int64_t bytes) {
  return {const_cast<void*>(start), bytes, &predefined_type(Predefined::byte)};
}

// These move the bytes [offset, offset + length) of the buffer's packed form, which must lie
// within bytes().
void pack(const Buffer& from, std::int64_t offset, void* out, std::int64_t length) noexcept;
void unpack(const Buffer& to, std::int64_t offset, const void* in, std::int64_t length) noexcept;

// Copies all of `from`, or throws ErrorClass::truncate and copies nothing. Not for custom types.
void copy(const Buffer& from, const Buffer& to);

}  // namespace tagline
