#include "runtime/datatype/cached_copy.hpp"

#include <cstdlib>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tagline {

#ifdef __x86_64__

namespace {

// Outside these bounds memmove uses vectors itself, or the data would not stay in a cache anyway.
constexpr std::int64_t shortest_by_vectors = 2048;
constexpr std::int64_t longest_by_vectors = 1 << 20;
constexpr std::int64_t step = 128;

[[gnu::target("avx"), gnu::always_inline]] inline void copy_step(std::byte* to,
                                                                 const std::byte* from) {
  const auto* in = reinterpret_cast<const __m256i*>(from);
  auto* out = reinterpret_cast<__m256i*>(to);
  const __m256i parts[] = {_mm256_loadu_si256(in), _mm256_loadu_si256(in + 1),
                           _mm256_loadu_si256(in + 2), _mm256_loadu_si256(in + 3)};
#pragma GCC unroll 4
  for (const __m256i& part : parts) _mm256_storeu_si256(out++, part);
}

// The first and the last step overlap their neighbours, so that all others store whole lines.
[[gnu::target("avx")]] void copy_by_vectors(std::byte* to, const std::byte* from,
                                            std::int64_t length) {
  auto at = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(to) % 64);
  if (at > 0) copy_step(to, from);
  for (; at + step <= length; at += step) copy_step(to + at, from + at);
  if (at < length) copy_step(to + length - step, from + length - step);
}

bool suits_vectors(const void* to, const void* from, std::int64_t length) {
  const std::int64_t distance =
      std::abs(reinterpret_cast<std::intptr_t>(to) - reinterpret_cast<std::intptr_t>(from));
  return length >= shortest_by_vectors && length <= longest_by_vectors && distance >= length &&
         __builtin_cpu_is("amd") && __builtin_cpu_supports("avx");
}

}  // namespace

#endif

void copy_cached(void* to, const void* from, std::int64_t length) noexcept {
#ifdef __x86_64__
  if (suits_vectors(to, from, length)) {
    return copy_by_vectors(static_cast<std::byte*>(to), static_cast<const std::byte*>(from),
                           length);
  }
#endif
  std::memmove(to, from, static_cast<std::size_t>(length));
}

}  // namespace tagline
