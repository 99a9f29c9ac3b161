#include "runtime/observe/profile/quick_clock.hpp"

#include "runtime/base/machine.hpp"

namespace tagline::observe {

QuickClock::QuickClock(bool is_exact)
    : counts_ticks_(
          !is_exact && ticks() != 0 &&
          read_kernel_file("/sys/devices/system/clocksource/clocksource0/current_clocksource") ==
              "tsc") {}

Nanoseconds QuickClock::read_real_clock() {
  constexpr std::uint64_t longest_reading = 1000;
  constexpr std::uint64_t longest_span = 1 << 21;
  if (!counts_ticks_) return monotonic_now();
  const std::uint64_t before = ticks();
  const Reading reading{.ticks = before, .time = monotonic_now()};
  span_ = 0;
  // It was interrupted, so the two do not belong together.
  if (ticks() - before > longest_reading) return reading.time;
  if (first_.time == 0 || reading.ticks < first_.ticks) first_ = reading;
  const std::uint64_t passed = reading.ticks - first_.ticks;
  if (passed < longest_span) return reading.time;
  anchor_ = reading;
  span_ = longest_span;
  scale_ = static_cast<std::uint64_t>(0x1p32 * static_cast<double>(reading.time - first_.time) /
                                      static_cast<double>(passed));
  return reading.time;
}

}  // namespace tagline::observe
