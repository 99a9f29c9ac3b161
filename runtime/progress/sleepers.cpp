#include "runtime/progress/sleepers.hpp"

#include <linux/futex.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "runtime/base/caller.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/base/error.hpp"
#include "runtime/transport/transport.hpp"

namespace tagline {
namespace {

constexpr Nanoseconds longest_sleep = second;

}  // namespace

// A thread's entry in the list, for as long as it sleeps.
struct Sleepers::Sleeper {
  Sleeper(Sleepers& list, const Awaited& awaited, Condition condition)
      : all(list), what(awaited), done(condition) {
    all.asleep_.push_back(this);
    engine_lock.observe(&all);
  }
  ~Sleeper() {
    std::erase(all.asleep_, this);
    if (all.leader_ == this) all.leader_ = nullptr;
    if (all.asleep_.empty()) engine_lock.observe(nullptr);
  }

  Sleepers& all;
  const Awaited& what;
  Condition done;
  Wait* wait = nullptr;
  bool is_done = false;
  bool is_in_kernel = false;
  std::atomic<int> was_woken = 0;  // A futex word.
};

Sleepers::Sleepers(Transport& transport)
    : transport_(transport), doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (doorbell_ < 0) fail(ErrorClass::other, "cannot create an eventfd: ", system_reason(errno));
}

Sleepers::~Sleepers() { close(doorbell_); }

bool Sleepers::sleep(Wait& wait, Condition done, Condition poll, Nanoseconds nap) {
  if (wait.number == 0) {
    wait.number = ++waits_begun_;
    wait.thread = gettid();
  }
  // Only a thread itself can look at its stack, and the leader is the one to be asked.
  if (leader_ && !wait.caller) wait.caller = find_caller();
  Sleeper self(*this, wait.what, done);
  self.wait = &wait;
  return sleep(self, poll, nap);
}

bool Sleepers::sleep(const Awaited& what, Condition done, Condition poll, Nanoseconds nap) {
  Sleeper self(*this, what, done);
  return sleep(self, poll, nap);
}

bool Sleepers::sleep(Sleeper& self, Condition poll, Nanoseconds nap) {
  if (!leader_) {
    leader_ = &self;
    keep_watch(self, poll, nap);
  } else {
    const timespec timeout = to_timespec(self.what.descriptor() < 0 ? longest_sleep : nap);
    self.is_in_kernel = true;
    const Unlocked unlocked;
    syscall(SYS_futex, &self.was_woken, FUTEX_WAIT_PRIVATE, 0, &timeout, nullptr, 0);
  }
  return self.is_done;
}

void Sleepers::keep_watch(Sleeper& self, Condition poll, Nanoseconds nap) {
  for (SleepObserver* observer : observers_) observer->before_sleep();
  const bool found_work = poll();
  self.is_done = self.done();
  if (!found_work && !self.is_done) sleep_on_descriptors(self, nap);
  for (SleepObserver* observer : observers_) observer->after_sleep();
}

void Sleepers::sleep_on_descriptors(Sleeper& self, Nanoseconds nap) {
  if (self.wait) transport_.release_senders();
  WaitWatcher* watcher = self.wait ? watcher_ : nullptr;
  const Nanoseconds longest = watcher ? watcher->found_nothing() : longest_sleep;
  const bool will_be_woken = transport_.arm() && nappings_ == 0;
  const timespec timeout = to_timespec(std::min(longest, will_be_woken ? longest_sleep : nap));
  activity_seen_ = transport_.activity.starts;
  has_news_ = false;
  pollfd watched[] = {{watcher ? watcher->descriptor() : -1, POLLIN, 0},
                      {doorbell_, POLLIN, 0},
                      {transport_.worker.descriptor(), POLLIN, 0},
                      {self.what.descriptor(), POLLIN, 0}};
  self.is_in_kernel = true;
  const Nanoseconds start = monotonic_now();
  {
    const Unlocked unlocked;
    ppoll(watched, std::size(watched), &timeout, nullptr);
  }
  if (self.wait) {
    ++counters.sleeps;
    counters.nanoseconds_asleep += monotonic_now() - start;
  }
  eventfd_t rings = 0;
  if (self.was_woken) eventfd_read(doorbell_, &rings);
  if (watcher && watched[0].revents != 0) watcher->read_descriptor();
}

std::vector<const Wait*> Sleepers::fruitless_waits() {
  wake_those_done();
  std::vector<const Wait*> waits;
  for (const Sleeper* sleeper : asleep_) {
    if (sleeper->wait && !sleeper->is_done) waits.push_back(sleeper->wait);
  }
  return waits;
}

void Sleepers::wake(Sleeper& sleeper) const {
  if (!sleeper.is_in_kernel || sleeper.was_woken.exchange(1) != 0) return;
  if (&sleeper == leader_) {
    eventfd_write(doorbell_, 1);
  } else {
    syscall(SYS_futex, &sleeper.was_woken, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
  }
}

void Sleepers::wake_those_done() noexcept {
  for (Sleeper* sleeper : asleep_) {
    if (sleeper->is_done || !sleeper->is_in_kernel) continue;
    try {
      sleeper->is_done = sleeper->done();
      if (sleeper->is_done) wake(*sleeper);
    } catch (...) {
      wake(*sleeper);  // It will meet the error itself.
    }
  }
}

void Sleepers::before_release() noexcept {
  wake_those_done();
  if (!leader_) {
    wake(*asleep_.front());  // It becomes the leader, or wakes the next as it leaves.
  } else if (has_news_ || transport_.activity.starts != activity_seen_) {
    wake(*leader_);
  }
}

}  // namespace tagline
