#include "runtime/datatype/strided_copy.hpp"

#include "runtime/base/strided_runs.hpp"

namespace tagline {
namespace {

struct Loop : StridedRuns {
  template <class Copy>
  [[gnu::always_inline]] void each(Copy copy) const {
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < count; ++i) copy(to + i * to_stride, from + i * from_stride);
  }

  // For a length from `width` up to twice that.
  template <std::int64_t width>
  [[gnu::always_inline]] void run() const {
    if (length == width) {
      each([](std::byte* out, const std::byte* in) { std::memcpy(out, in, width); });
    } else {
      each([this](std::byte* out, const std::byte* in) { copy_ends<width>(out, in, length); });
    }
  }
};

}  // namespace

void copy_strided(std::byte* to, std::int64_t to_stride, const std::byte* from,
                  std::int64_t from_stride, std::int64_t length, std::int64_t count) {
  const Loop loop{{to, to_stride, from, from_stride, length, count}};
  if (length > 128) {
    for (std::int64_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, static_cast<std::size_t>(length));
    }
    return;
  }
  if (length >= 64) return loop.run<64>();
  if (length >= 32) return loop.run<32>();
  if (length >= 16) return loop.run<16>();
  if (length >= 8) return loop.run<8>();
  if (length >= 4) return loop.run<4>();
  if (length >= 2) return loop.run<2>();
  loop.run<1>();
}

}  // namespace tagline
