// The innermost loops of packing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tagline {

// Copies from `width` to 2 * `width` bytes, as two moves that may overlap each other.
template <std::size_t width>
[[gnu::always_inline]] inline void copy_ends(std::byte* to, const std::byte* from,
                                             std::int64_t length) {
  std::memcpy(to, from, width);
  std::memcpy(to + length - width, from + length - width, width);
}

// memcpy for a positive length, without a call for the short runs that most lists hold.
[[gnu::always_inline]] inline void copy_run(std::byte* to, const std::byte* from,
                                            std::int64_t length) {
  if (length > 16) {
    if (length <= 32) return copy_ends<16>(to, from, length);
    if (length <= 64) return copy_ends<32>(to, from, length);
    std::memcpy(to, from, static_cast<std::size_t>(length));
    return;
  }
  if (length >= 8) return copy_ends<8>(to, from, length);
  if (length >= 4) return copy_ends<4>(to, from, length);
  if (length >= 2) return copy_ends<2>(to, from, length);
  *to = *from;
}

// Copies `count` runs of `length` bytes, with a loop made for that length.
void copy_strided(std::byte* to, std::int64_t to_stride, const std::byte* from,
                  std::int64_t from_stride, std::int64_t length, std::int64_t count);

}  // namespace tagline
