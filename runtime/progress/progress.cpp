#include "runtime/progress/progress.hpp"

#include <sched.h>

#include <algorithm>

namespace tagline {
namespace {

// Decides what a thread does between two fruitless polls.
class Patience {
 public:
  enum class Step : std::uint8_t { spin, yield, sleep };

  Patience(Nanoseconds awake, bool may_spin) : awake_(awake), may_spin_(may_spin) {}

  void renew() {
    polls_ = 0;
    since_ = 0;
    waited_ = 0;
  }

  Step next() {
    const bool spinning = may_spin_ && waited_ < std::min(longest_spin, awake_);
    // Reading the clock costs as much as several polls.
    if (spinning && ++polls_ % 128 != 0) return Step::spin;
    const Nanoseconds now = monotonic_now();
    if (since_ == 0) since_ = now;
    waited_ = now - since_;
    return spinning ? Step::spin : waited_ < awake_ ? Step::yield : Step::sleep;
  }

  // How long to sleep when no event will come: the delay stays small beside the wait so far.
  Nanoseconds nap() const { return std::clamp(waited_ / 32, 20 * microsecond, 2 * millisecond); }

 private:
  static constexpr Nanoseconds longest_spin = 50 * microsecond;

  Nanoseconds awake_;
  bool may_spin_;
  unsigned polls_ = 0;
  Nanoseconds since_ = 0;
  Nanoseconds waited_ = 0;
};

}  // namespace

void Progress::yield_core() {
  const Unlocked unlocked;
  sched_yield();
}

void Progress::wait_until(const Awaited& what, Condition done) {
  Patience patience(policy_.awake, !shares_its_core());
  Wait wait{what, engine_lock.call};
  const auto poll_again = [&] {
    const bool moved = poll();
    if (moved) patience.renew();
    return moved;
  };
  for (;;) {
    const bool moved = poll_again();
    if (done()) return;
    transport_.release_senders();
    const auto step = moved ? Patience::Step::spin : patience.next();
    if (step == Patience::Step::sleep) {
      if (sleepers_.sleep(wait, done, poll_again, patience.nap())) return;
    } else if (step == Patience::Step::yield || engine_lock.is_wanted()) {
      yield_core();
    }
  }
}

void Progress::run(const Awaited& what, Task task) {
  task.start();
  wait(what, [&] { return task.has_ended(); });
  task.rethrow_failure();
}

bool Progress::run_tasks() {
  std::erase_if(polled_, [&](Polled* polled) {
    const bool is_ready = polled->is_ready();
    if (is_ready) schedule(*polled);
    return is_ready;
  });
  const bool any = first_ready_ != nullptr;
  if (any) ++task_runs_;
  while (first_ready_) std::exchange(first_ready_, first_ready_->next)->task.resume();
  return any;
}

}  // namespace tagline
