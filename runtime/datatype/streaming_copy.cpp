#include "runtime/datatype/streaming_copy.hpp"

#include <algorithm>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tagline {

#ifdef __x86_64__

namespace {

constexpr std::int64_t line = 64;

[[gnu::target("avx")]] void stream_lines(std::byte* to, const std::byte* from,
                                         std::int64_t length) {
  for (std::int64_t at = 0; at < length; at += line) {
    const auto* in = reinterpret_cast<const __m256i*>(from + at);
    auto* out = reinterpret_cast<__m256i*>(to + at);
    const __m256i low = _mm256_loadu_si256(in);
    const __m256i high = _mm256_loadu_si256(in + 1);
    _mm256_stream_si256(out, low);
    _mm256_stream_si256(out + 1, high);
  }
}

}  // namespace

bool has_streaming_stores() { return __builtin_cpu_supports("avx"); }

// Only whole cache lines are streamed. The ends go first, so that their misses overlap the rest.
void copy_streaming(std::byte* to, const std::byte* from, std::int64_t length) {
  const auto misalignment = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(to) % line);
  const std::int64_t first = has_streaming_stores() ? std::min(length, misalignment) : length;
  const std::int64_t end = length - (length - first) % line;
  std::memcpy(to, from, static_cast<std::size_t>(first));
  std::memcpy(to + end, from + end, static_cast<std::size_t>(length - end));
  if (first < end) stream_lines(to + first, from + first, end - first);
}

void finish_streaming() { _mm_sfence(); }

#else

bool has_streaming_stores() { return false; }

void copy_streaming(std::byte* to, const std::byte* from, std::int64_t length) {
  std::memcpy(to, from, static_cast<std::size_t>(length));
}

void finish_streaming() {}

#endif

}  // namespace tagline
