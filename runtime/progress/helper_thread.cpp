#include "runtime/progress/helper_thread.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/base/error.hpp"
#include "runtime/base/thread.hpp"
#include "runtime/datatype/custom.hpp"
#include "runtime/progress/progress.hpp"

namespace tagline {
namespace {

constexpr Nanoseconds shortest_doze = 500 * microsecond;
// Each doze costs the program two context switches, and work waits for at most two dozes.
constexpr Nanoseconds longest_doze = 3 * millisecond;
// Work that comes and goes would otherwise wake the thread each time.
constexpr int idle_dozes_before_parking = 4;
// A peer that is in the middle of a transfer answers within this.
constexpr Nanoseconds longest_helper_spin = 50 * microsecond;
// For when a peer's ring is full, and room in it will cause no event.
constexpr Nanoseconds shortest_nap = 20 * microsecond;
constexpr Nanoseconds longest_nap = millisecond;

}  // namespace

HelperThread::HelperThread(Progress& progress, bool is_allowed)
    : progress_(progress), is_allowed_(is_allowed) {
  sem_init(&alarm_, 0, 0);
  instance_ = this;
  is_parked_ = is_allowed;
}

HelperThread::~HelperThread() {
  stop();
  is_parked_ = false;
  instance_ = nullptr;
  sem_destroy(&alarm_);
}

// Gives an errno value.
int HelperThread::start() noexcept {
  const auto body = [](void* self) -> void* {
    static_cast<HelperThread*>(self)->run();
    return nullptr;
  };
  is_parked_ = false;
  const int failure = start_thread(thread_, "tagline-helper", body, this);
  exists_ = failure == 0;
  return failure;
}

void HelperThread::stop() {
  if (!exists_ || !is_allowed_) return;
  is_allowed_ = false;
  is_stopping_ = true;
  sem_post(&alarm_);
  {
    const Unlocked unlocked;
    pthread_join(thread_, nullptr);
  }
  exists_ = is_stopping_ = false;
  is_allowed_ = is_parked_ = true;
}

void HelperThread::halt() noexcept {
  is_stopping_ = true;
  // It may need the engine lock to finish, which the caller may hold.
  for (int tries = 0; is_polling_ && tries < 1000; ++tries) usleep(100);
}

void HelperThread::unpark() noexcept {
  if (!instance_->exists_) {
    instance_->start();
  } else if (is_parked_.exchange(false)) {
    sem_post(&instance_->alarm_);
  }
}

void HelperThread::add_window() {
  if (const int failure = is_allowed_ && !exists_ ? start() : 0) {
    fail(ErrorClass::other, "cannot start the thread that serves windows: ", system_reason(failure),
         "; TAGLINE_WINDOW_THREAD=off does without it");
  }
  ++windows_;
  work_began();
}

void HelperThread::drop_window() noexcept {
  --windows_;
  work_ended();
}

// False if the alarm has cut it short.
bool HelperThread::doze(Nanoseconds duration) {
  const timespec end = to_timespec(monotonic_now() + duration);
  return sem_clockwait(&alarm_, CLOCK_MONOTONIC, &end) != 0;
}

// The program reads the flag without a fence, so it may have missed it just after adding work. That
// work shows after a doze.
void HelperThread::park() {
  is_parked_ = true;
  if (!doze(longest_doze)) return;
  if (work_.get() > 0 && !progress_.has_waits() && is_parked_.exchange(false)) return;
  sem_wait(&alarm_);
}

void HelperThread::run() {
  engine_lock.deny_bias();
  int idle_dozes = 0;
  for (Nanoseconds duration = shortest_doze; !is_stopping_;) {
    const std::int64_t polls = progress_.polls();
    if (!doze(duration)) continue;
    duration = std::min(2 * duration, longest_doze);
    const bool is_away = progress_.polls() == polls;
    const bool is_idle = work_.get() == 0 || (is_away && progress_.has_waits());
    idle_dozes = is_idle ? idle_dozes + 1 : 0;
    if (idle_dozes >= idle_dozes_before_parking) {
      park();
      is_parked_ = false;
      idle_dozes = 0;
    } else if (!is_idle && is_away) {
      const Nanoseconds start = monotonic_now();
      engine_lock.enter();
      serve(polls);
      engine_lock.leave();
      // A program that computes for long is worth a prompt look the next time.
      if (monotonic_now() - start > longest_doze) duration = shortest_doze;
    }
  }
  engine_lock.allow_bias();  // A later thread may be given the same address.
}

bool HelperThread::poll() {
  is_polling_ = true;
  bool moved = false;
  if (!is_stopping_) {
    moved = progress_.transport().poll();
    if (do_chores) moved |= do_chores();
    const auto may_resume = [&] { return task_withholders_ == 0 && !progress_.has_waits(); };
    moved |= progress_.run_tasks_while(may_resume);
    // An epoch must end even if its target never calls MPI. Other senders can wait for it to.
    if (!moved && windows_ > 0) progress_.transport().release_senders();
  }
  is_polling_ = false;
  return moved;
}

void HelperThread::serve(std::int64_t polls) {
  const Transport& transport = progress_.transport();
  std::uint64_t starts = transport.activity.starts;
  const auto is_over = [&] {
    // Cancellations are gathered so that the program's next poll can make them all in one pass.
    const bool is_program_back = progress_.polls() != polls || progress_.has_waits() ||
                                 transport.activity.starts != starts ||
                                 transport.receiver.has_cancellations();
    // The end of a send that is complete may still lie in a buffer of UCX's, waiting for the
    // socket.
    const bool has_work = work_.get() > 0 || transport.worker.tuning().may_use_tcp();
    // UCX would run a custom datatype's callbacks, and the program may expect them on its thread.
    const bool may_drive =
        !has_open_custom_streams() || (progress_.threaded_users > 0 && windows_ > 0);
    return is_stopping_ || is_program_back || !has_work || !may_drive;
  };
  Nanoseconds nap = shortest_nap;
  Nanoseconds spin_end = 0;
  const auto poll_again = [&] {
    const bool moved = poll();
    starts = transport.activity.starts;
    if (!moved) return false;
    nap = shortest_nap;
    if (work_.get() > windows_ && !progress_.is_crowded())
      spin_end = monotonic_now() + longest_helper_spin;
    return true;
  };
  while (!is_over()) {
    if (!poll_again() && monotonic_now() >= spin_end) {
      if (progress_.sleepers().sleep(*this, is_over, poll_again, nap)) return;
      nap = std::min(2 * nap, longest_nap);
    } else if (engine_lock.is_wanted()) {
      const Unlocked unlocked;
      sched_yield();
    }
  }
}

// It is no wait of the program's, so it must never count towards a deadlock.
void HelperThread::describe(Needs& needs) const {
  needs.items.push_back({"driving pending work", {}, true});
}

}  // namespace tagline
