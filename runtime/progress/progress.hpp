// The one wait loop, and the tasks that it drives.
#pragma once

#include <coroutine>
#include <vector>

#include "runtime/progress/helper_thread.hpp"
#include "runtime/progress/sleepers.hpp"
#include "runtime/progress/task.hpp"
#include "runtime/transport/transport.hpp"

namespace tagline {

struct WaitPolicy {
  bool is_crowded;    // Ranks outnumber cores, so spinning would only hold up a peer.
  Nanoseconds awake;  // How long a fruitless wait lasts before it sleeps.
  bool may_have_helper;
};

// A suspended task's place in the queue of those that can go on.
struct Resumption {
  std::coroutine_handle<> task;
  Resumption* next = nullptr;
};

// `co_await parking` suspends a task until somebody schedules its place.
struct Parking : std::suspend_always {
  void await_suspend(std::coroutine_handle<> task) const { place.task = task; }

  Resumption& place;
};

// A suspended task whose reason to go on raises no callback, so each poll looks at it.
class Polled : public Resumption {
 public:
  virtual bool is_ready() = 0;

 protected:
  ~Polled() = default;
};

class Progress {
 public:
  Progress(Transport& transport, WaitPolicy policy)
      : transport_(transport),
        policy_(policy),
        sleepers_(transport),
        helper_(*this, policy.may_have_helper) {}

  Transport& transport() const { return transport_; }
  Sleepers& sleepers() { return sleepers_; }
  HelperThread& helper() { return helper_; }
  bool is_crowded() const { return policy_.is_crowded; }
  void set_crowded(bool is_crowded) { policy_.is_crowded = is_crowded; }
  // These three are about the program's threads, and may be read without the engine lock.
  std::int64_t polls() const { return polls_.get(); }
  bool has_waits() const { return waits() > 0; }
  std::int64_t waits() const { return waits_.get(); }
  // Grows when a transfer ends, an active message is sent or handled, a task goes on, or a wait
  // first sleeps.
  std::uint64_t changes() const {
    return transport_.activity.changes + task_runs_ + sleepers_.waits_begun();
  }

  // Drives all pending work once. True if anything happened.
  bool poll() {
    polls_.add(1);
    const bool moved = transport_.poll();
    return first_ready_ || !polled_.empty() ? run_tasks() || moved : moved;
  }

  // Resumes the tasks that can go on, for as long as `may_resume` holds. True if there were any.
  bool run_tasks_while(Condition may_resume);

  // Every blocking call waits here. It spins briefly, then yields, then sleeps.
  template <class Done>
  void wait(const Awaited& what, const Done& done) {
    if (!done()) wait_until(what, done);
  }

  // True if a poll would almost surely find nothing. That counts as one.
  bool skips_poll() {
    if (first_ready_ || !polled_.empty() || engine_lock.is_wanted() || !transport_.skips_poll())
      return false;
    polls_.add(1);
    return true;
  }

  // The nonblocking counterpart, for MPI_Test and MPI_Iprobe.
  template <class Done>
  bool test(const Done& done) {
    if (done()) return true;
    if (skips_poll()) return false;
    const bool moved = poll();
    if (done()) return true;
    test_failed(moved);
    return false;
  }

  // The same, where only an arrival can make `done` true, and looking costs as much as a poll.
  template <class Done>
  bool test_arrival(const Done& done) {
    if (done()) return true;
    if (skips_poll()) return false;
    const bool moved = poll();
    if (moved && done()) return true;
    test_failed(moved);
    return false;
  }

  // Starts a task and waits for its end.
  void run(const Awaited& what, Task task);

  // Has a task resumed at the next poll. UCX callbacks may call it.
  void schedule(Resumption& resumption) noexcept {
    resumption.next = nullptr;
    (first_ready_ ? last_ready_->next : first_ready_) = &resumption;
    last_ready_ = &resumption;
    sleepers_.alert();
  }

  // `co_await progress.until(ready)`. Whoever makes `ready` true from another process must also
  // wake this one; see SleepObserver.
  template <class Ready>
  auto until(Ready ready) {
    return until(ready, [] {});
  }

  // The task then calls `check`, which may throw.
  template <class Ready, class Check>
  auto until(Ready ready, Check check) {
    struct Awaiter final : Polled {
      Awaiter(Progress& loop, Ready condition, Check afterwards)
          : progress(loop), holds(condition), then(afterwards) {}
      bool is_ready() override { return holds(); }
      bool await_ready() { return holds(); }
      void await_suspend(std::coroutine_handle<> suspended) {
        task = suspended;
        progress.polled_.push_back(this);
        progress.sleepers_.alert();
      }
      void await_resume() const { then(); }

      Progress& progress;
      Ready holds;
      [[no_unique_address]] Check then;
    };
    return Awaiter(*this, ready, check);
  }

  // The sessions, and the world model at MPI_THREAD_MULTIPLE. With none, one thread calls at a
  // time.
  int threaded_users = 0;

 private:
  void wait_until(const Awaited& what, Condition done);
  void test_failed(bool moved);
  static void yield_core();
  bool run_tasks();
  bool schedule_polled();
  // Another rank needs this core, or another thread of this rank has lately been in MPI.
  bool shares_its_core() {
    const std::uint64_t handovers = engine_lock.handovers();
    return std::exchange(handovers_seen_, handovers) != handovers || policy_.is_crowded;
  }

  Transport& transport_;
  Resumption* first_ready_ = nullptr;
  Resumption* last_ready_ = nullptr;
  std::vector<Polled*> polled_;
  LockedCount polls_;
  LockedCount waits_;
  std::uint64_t task_runs_ = 0;
  WaitPolicy policy_;
  std::uint64_t handovers_seen_ = 0;
  Sleepers sleepers_;
  HelperThread helper_;
};

}  // namespace tagline
