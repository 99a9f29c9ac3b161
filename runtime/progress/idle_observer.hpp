// How the wait loop tells a higher layer of the time that it spends in vain.
#pragma once

#include "runtime/base/clock.hpp"

namespace tagline {

class Awaited;

// A stretch of fruitless polls, as far as it has come. The first 128 of a thread that spins are not
// part of it.
struct Idleness {
  const Awaited* what;  // Null just after a yield or a sleep, when the wait may be over.
  Nanoseconds since;
  Nanoseconds now;
  bool gives_core_away = false;   // A yield or a sleep comes next.
  bool follows_movement = false;  // It is not the first thing to happen in its wait.
};

class IdleObserver {
 public:
  virtual void idled(const Idleness& idleness) noexcept = 0;

 protected:
  ~IdleObserver() = default;
};

inline constinit IdleObserver* idle_observer = nullptr;

}  // namespace tagline
