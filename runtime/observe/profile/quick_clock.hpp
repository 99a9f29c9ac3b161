// The monotonic clock at less than half its cost, and to within a microsecond. Between two readings
// of the real one, it counts the processor's ticks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/base/clock.hpp"
#include "runtime/base/hints.hpp"

namespace tagline::observe {

class QuickClock {
 public:
  // It is the real one if it `is_exact`, or if the kernel does not trust the ticks itself.
  explicit QuickClock(bool is_exact);

  // It never goes back.
  Nanoseconds now() {
    const std::uint64_t passed = ticks() - anchor_.ticks;
    const Nanoseconds time = usually(passed < span_)
                                 ? anchor_.time + static_cast<Nanoseconds>(passed * scale_ >> 32)
                                 : read_real_clock();
    return latest_ = std::max(latest_, time);
  }

 private:
  struct Reading {
    std::uint64_t ticks = 0;
    Nanoseconds time = 0;
  };

  static std::uint64_t ticks() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }
  Nanoseconds read_real_clock();

  Reading anchor_;
  std::uint64_t span_ = 0;   // For how many ticks that serves.
  std::uint64_t scale_ = 0;  // Nanoseconds in 2^32 ticks.
  Nanoseconds latest_ = 0;
  Reading first_;
  bool counts_ticks_;
};

}  // namespace tagline::observe
