#include "runtime/rma/progress_thread.hpp"

#include <sched.h>

#include <algorithm>

#include "runtime/base/error.hpp"
#include "runtime/datatype/custom.hpp"
#include "runtime/rma/service.hpp"
#include "runtime/rma/thread.hpp"

namespace tagline::rma {
namespace {

constexpr Nanoseconds shortest_doze = 500 * microsecond;
constexpr Nanoseconds longest_doze = 4 * millisecond;
// For when a peer's ring is full, and room in it will cause no event.
constexpr Nanoseconds shortest_nap = 20 * microsecond;
constexpr Nanoseconds longest_nap = 2 * millisecond;

}  // namespace

ProgressThread::ProgressThread(Progress& progress, Service& service)
    : progress_(progress), service_(service) {
  sem_init(&alarm_, 0, 0);
  const auto body = [](void* self) -> void* {
    static_cast<ProgressThread*>(self)->run();
    return nullptr;
  };
  const int failure = start_thread(thread_, "tagline-windows", body, this);
  if (failure != 0) {
    fail(ErrorClass::other, "cannot start the thread that serves windows: ", system_reason(failure),
         "; TAGLINE_WINDOW_THREAD=off does without it");
  }
}

ProgressThread::~ProgressThread() {
  is_stopping_ = true;
  sem_post(&alarm_);
  {
    const Unlocked unlocked;
    pthread_join(thread_, nullptr);
  }
  sem_destroy(&alarm_);
}

void ProgressThread::set_needed(bool is_needed) {
  is_needed_ = is_needed;
  if (is_needed && is_parked_.exchange(false)) sem_post(&alarm_);
}

void ProgressThread::park() {
  is_parked_ = true;
  if (!is_needed_ || !is_parked_.exchange(false)) sem_wait(&alarm_);
}

void ProgressThread::run() {
  for (Nanoseconds doze = shortest_doze; !is_stopping_;) {
    if (!is_needed_) {
      park();
      continue;
    }
    const std::uint64_t polls = progress_.polls();
    const timespec end = to_timespec(monotonic_now() + doze);
    sem_clockwait(&alarm_, CLOCK_MONOTONIC, &end);
    if (!is_needed_ || progress_.polls() != polls || progress_.sleepers().has_waits()) {
      doze = std::min(2 * doze, longest_doze);
      continue;
    }
    engine_lock.enter();
    serve(polls);
    engine_lock.leave();
    doze = shortest_doze;
  }
}

void ProgressThread::serve(std::uint64_t polls) {
  const auto is_over = [&] {
    // UCX would run a custom datatype's callbacks, and the program may expect them on its thread.
    const bool may_drive = !has_open_custom_streams() || progress_.threaded_users > 0;
    return is_stopping_ || !is_needed_ || progress_.polls() != polls ||
           progress_.sleepers().has_waits() || !may_drive;
  };
  Nanoseconds nap = shortest_nap;
  const auto poll = [&] {
    const bool heard = progress_.transport().poll();
    const bool moved = service_.do_chores() || heard;
    if (moved) nap = shortest_nap;
    return moved;
  };
  while (!is_over()) {
    if (!poll()) {
      progress_.sleepers().sleep(*this, is_over, poll, nap);
      nap = std::min(2 * nap, longest_nap);
    } else if (engine_lock.is_wanted()) {
      const Unlocked unlocked;
      sched_yield();
    }
  }
}

// It is no wait of the program's, so it must never count towards a deadlock.
void ProgressThread::describe(Needs& needs) const {
  needs.items.push_back({"serving windows", {}, true});
}

}  // namespace tagline::rma
