#include "runtime/progress/progress.hpp"

#include <sched.h>

#include <algorithm>

#include "runtime/progress/idle_observer.hpp"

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
    is_renewed_ = true;
  }

  Step next(const Awaited& what) {
    const bool spinning = may_spin_ && waited_ < std::min(longest_spin, awake_);
    // Reading the clock costs as much as several polls.
    if (spinning && ++polls_ % 128 != 0) return Step::spin;
    const Nanoseconds now = monotonic_now();
    if (since_ == 0) since_ = now;
    waited_ = now - since_;
    if (rarely(idle_observer)) idle_observer->idled({&what, since_, now, !spinning, is_renewed_});
    return spinning ? Step::spin : waited_ < awake_ ? Step::yield : Step::sleep;
  }

  // After a step that gave the core away.
  void came_back() const {
    if (rarely(idle_observer) && since_ != 0)
      idle_observer->idled({nullptr, since_, monotonic_now()});
  }

  // How long to sleep when no event will come: the delay stays small beside the wait so far.
  Nanoseconds nap() const { return std::clamp(waited_ / 32, 20 * microsecond, 2 * millisecond); }

 private:
  static constexpr Nanoseconds longest_spin = 50 * microsecond;

  Nanoseconds awake_;
  bool may_spin_;
  bool is_renewed_ = false;
  unsigned polls_ = 0;
  Nanoseconds since_ = 0;
  Nanoseconds waited_ = 0;
};

// Counts a wait for as long as it lasts.
class CountedWait {
 public:
  explicit CountedWait(LockedCount& waits) : waits_(waits) { waits.add(1); }
  CountedWait(const CountedWait&) = delete;
  CountedWait& operator=(const CountedWait&) = delete;
  ~CountedWait() {
    waits_.add(-1);
    HelperThread::remind();
  }

 private:
  LockedCount& waits_;
};

}  // namespace

void Progress::yield_core() {
  const Unlocked unlocked;
  sched_yield();
}

void Progress::test_failed(bool moved) {
  transport_.release_senders();
  if (moved) return;
  if (WaitWatcher* watcher = sleepers_.watcher()) watcher->tested_in_vain();
  shares_its_core() || engine_lock.is_wanted() ? yield_core() : transport_.note_fruitless_poll();
}

void Progress::wait_until(const Awaited& what, Condition done) {
  Patience patience(policy_.awake, !shares_its_core());
  Wait wait{what, engine_lock.call};
  const CountedWait counted(waits_);
  const auto poll_again = [&] {
    const bool moved = poll();
    if (moved) patience.renew();
    return moved;
  };
  for (;;) {
    const bool moved = poll_again();
    if (done()) return;
    transport_.release_senders();
    const auto step = moved ? Patience::Step::spin : patience.next(what);
    if (step == Patience::Step::sleep) {
      const bool is_done = sleepers_.sleep(wait, done, poll_again, patience.nap());
      patience.came_back();
      if (is_done) return;
    } else if (step == Patience::Step::yield || engine_lock.is_wanted()) {
      yield_core();
      patience.came_back();
    }
  }
}

void Progress::run(const Awaited& what, Task task) {
  task.start();
  wait(what, [&] { return task.has_ended(); });
  task.rethrow_failure();
}

// True if any task can go on.
inline bool Progress::schedule_polled() {
  std::erase_if(polled_, [&](Polled* polled) {
    const bool is_ready = polled->is_ready();
    if (is_ready) schedule(*polled);
    return is_ready;
  });
  if (first_ready_) ++task_runs_;
  return first_ready_ != nullptr;
}

bool Progress::run_tasks() {
  if (!schedule_polled()) return false;
  while (first_ready_) std::exchange(first_ready_, first_ready_->next)->task.resume();
  return true;
}

bool Progress::run_tasks_while(Condition may_resume) {
  if (!may_resume() || !schedule_polled()) return false;
  while (first_ready_ && may_resume())
    std::exchange(first_ready_, first_ready_->next)->task.resume();
  return true;
}

}  // namespace tagline
