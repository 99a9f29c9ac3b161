#include "runtime/datatype/cached_copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace tagline {

#ifdef __x86_64__

namespace {

// Outside these bounds memmove uses vectors itself, or the data would not stay in a cache anyway.
constexpr std::int64_t shortest_by_vectors = 2048;
constexpr std::int64_t longest_by_vectors = 1 << 20;
constexpr std::int64_t step = 128;

bool is_zen5_or_later() noexcept {
  constexpr unsigned zen5_family = 0x1a;
  unsigned version = 0;
  unsigned unused = 0;
  __builtin_cpu_init();
  __get_cpuid(1, &version, &unused, &unused, &unused);
  return __builtin_cpu_is("amd") && (version >> 8 & 0xf) + (version >> 20 & 0xff) >= zen5_family;
}

// There `rep movsb` overwrites lines without reading them. For a shorter copy out of another die's
// cache, vectors are still faster if they prefetch further than the processor would.
const bool is_recent_amd = is_zen5_or_later();
constexpr std::int64_t shortest_by_string = 32 << 10;
constexpr std::int64_t prefetch_distance = 3072;

void copy_by_string(void* to, const void* from, std::int64_t length) {
  asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(length) : : "memory");
}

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
  const std::int64_t ahead = is_recent_amd ? std::min(length, prefetch_distance) : 0;
  for (std::int64_t line = 0; line < ahead; line += 64) __builtin_prefetch(from + line);
  if (at > 0) copy_step(to, from);
  for (; ahead > 0 && at + ahead + step <= length; at += step) {
    __builtin_prefetch(from + at + ahead);
    __builtin_prefetch(from + at + ahead + 64);
    copy_step(to + at, from + at);
  }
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
    if (is_recent_amd && length >= shortest_by_string) return copy_by_string(to, from, length);
    return copy_by_vectors(static_cast<std::byte*>(to), static_cast<const std::byte*>(from),
                           length);
  }
#endif
  std::memmove(to, from, static_cast<std::size_t>(length));
}

bool overwrites_without_reading() {
#ifdef __x86_64__
  return is_recent_amd;
#else
  return false;
#endif
}

void copy_to_shared(void* to, const void* from, std::int64_t length) noexcept {
#ifdef __x86_64__
  if (is_recent_amd && length >= shortest_by_vectors) return copy_by_string(to, from, length);
#endif
  copy_cached(to, from, length);
}

}  // namespace tagline
