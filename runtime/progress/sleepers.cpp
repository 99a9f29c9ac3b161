#include "runtime/progress/sleepers.hpp"

#include <linux/futex.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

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
    if (all.lookout_ == this) all.lookout_ = nullptr;
    if (all.asleep_.empty()) engine_lock.observe(nullptr);
  }

  Sleepers& all;
  const Awaited& what;
  Condition done;
  bool is_done = false;
  bool is_in_kernel = false;
  std::atomic<int> was_woken = 0;  // A futex word.
};

Sleepers::Sleepers(Transport& transport)
    : transport_(transport), doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (doorbell_ < 0) fail(ErrorClass::other, "cannot create an eventfd: ", system_reason(errno));
}

Sleepers::~Sleepers() { close(doorbell_); }

bool Sleepers::sleep(const Awaited& what, Condition done, Condition poll, Nanoseconds nap) {
  Sleeper self(*this, what, done);
  if (!lookout_) {
    lookout_ = &self;
    keep_watch(self, poll, nap);
  } else {
    const timespec timeout = to_timespec(what.descriptor() < 0 ? longest_sleep : nap);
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
  if (!found_work && !self.is_done) {
    transport_.release_senders();
    const timespec timeout = to_timespec(transport_.arm() ? longest_sleep : nap);
    activity_seen_ = transport_.activity();
    has_news_ = false;
    pollfd watched[] = {{doorbell_, POLLIN, 0},
                        {transport_.descriptor(), POLLIN, 0},
                        {self.what.descriptor(), POLLIN, 0}};
    self.is_in_kernel = true;
    {
      const Unlocked unlocked;
      ppoll(watched, std::size(watched), &timeout, nullptr);
    }
    eventfd_t rings = 0;
    if (self.was_woken) eventfd_read(doorbell_, &rings);
  }
  for (SleepObserver* observer : observers_) observer->after_sleep();
}

void Sleepers::wake(Sleeper& sleeper) const {
  if (!sleeper.is_in_kernel || sleeper.was_woken.exchange(1) != 0) return;
  if (&sleeper == lookout_) {
    eventfd_write(doorbell_, 1);
  } else {
    syscall(SYS_futex, &sleeper.was_woken, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
  }
}

void Sleepers::before_release() noexcept {
  for (Sleeper* sleeper : asleep_) {
    if (sleeper->is_done || !sleeper->is_in_kernel) continue;
    try {
      sleeper->is_done = sleeper->done();
      if (sleeper->is_done) wake(*sleeper);
    } catch (...) {
      wake(*sleeper);  // It will meet the error itself.
    }
  }
  if (!lookout_) {
    wake(*asleep_.front());  // It becomes the lookout, or wakes the next as it leaves.
  } else if (has_news_ || transport_.activity() != activity_seen_) {
    wake(*lookout_);
  }
}

}  // namespace tagline
