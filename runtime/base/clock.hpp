// The monotonic clock, without the weight of <chrono>.
#pragma once

#include <cstdint>
#include <ctime>

namespace tagline {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds microsecond = 1000;
inline constexpr Nanoseconds millisecond = 1000 * microsecond;
inline constexpr Nanoseconds second = 1000 * millisecond;

inline Nanoseconds monotonic_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * second + now.tv_nsec;
}

inline timespec to_timespec(Nanoseconds duration) { return {duration / second, duration % second}; }

}  // namespace tagline
