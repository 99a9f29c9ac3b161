// How often the detectors try.
#pragma once

#include <algorithm>
#include <limits>

#include "runtime/base/clock.hpp"

namespace tagline::watch {

inline constexpr Nanoseconds never = std::numeric_limits<Nanoseconds>::max();

// Between two snapshots of a rank. After a marker, its threads need this long to fall asleep again.
constexpr Nanoseconds pause_for(Nanoseconds delay) {
  return std::max(delay / 10, 10 * millisecond);
}

// A failed proof is tried again after ever longer pauses, and this many doubts make a suspicion.
inline constexpr int doubts_for_suspicion = 4;
constexpr std::int64_t pauses_before_attempt(int failures) {
  return failures < 3 ? 1 << failures : 8;
}

}  // namespace tagline::watch
