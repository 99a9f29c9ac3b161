// The one thread that drives pending work while the program computes: nonblocking transfers and
// collectives, flow control, shared file pointers and windows.
//
// While there is such work it dozes, touching neither the engine lock nor UCX. After a whole doze
// in which the program has not polled, it polls and sleeps on UCX's events, until the program is
// back. Without work it is parked, and the first work starts it.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <cstdint>
#include <functional>

#include "runtime/base/clock.hpp"
#include "runtime/base/hints.hpp"
#include "runtime/progress/awaited.hpp"

namespace tagline {

class Progress;

// Only the holder of the engine lock changes it, so that takes no atomic instruction. Any thread
// may read it.
class LockedCount {
 public:
  std::int64_t get() const { return value_.load(std::memory_order_relaxed); }
  void add(std::int64_t change) { value_.store(get() + change, std::memory_order_relaxed); }

 private:
  std::atomic<std::int64_t> value_ = 0;
};

// Its functions are called with the engine lock held. Some are static, since a request knows no
// engine, and there is only one.
class HelperThread final : private Awaited {
 public:
  // Stands for work that goes on without a request, for as long as it exists.
  struct Work {
    Work() { work_began(); }
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() { work_ended(); }
  };
  // While one exists, the thread resumes no task: one of them would call a function of the
  // program's, which expects that on its own threads.
  struct TasksWithheld {
    TasksWithheld() { ++task_withholders_; }
    TasksWithheld(const TasksWithheld&) = delete;
    TasksWithheld& operator=(const TasksWithheld&) = delete;
    ~TasksWithheld() { --task_withholders_; }
  };

  HelperThread(Progress& progress, bool is_allowed);
  HelperThread(const HelperThread&) = delete;
  HelperThread& operator=(const HelperThread&) = delete;
  ~HelperThread();

  // If no thread can be had, the work moves only in the program's calls.
  static void work_began() noexcept {
    work_.add(1);
    if (rarely(is_parked_.load(std::memory_order_relaxed))) unpark();
  }
  static void work_ended() noexcept { work_.add(-1); }
  // The thread parks during a long wait of the program's, so this follows every wait.
  static void remind() noexcept {
    if (work_.get() > 0 && rarely(is_parked_.load(std::memory_order_relaxed))) unpark();
  }

  // A window that other ranks reach by messages. It throws if no thread can be had.
  void add_window();
  void drop_window() noexcept;
  // What windows have put off. True if there was anything.
  std::function<bool()> do_chores;

  // A task may let go of the engine lock, so the lock's holder can find this true.
  bool is_polling() const { return is_polling_; }
  // Ends the thread, until there is new work. It lets go of the engine lock meanwhile.
  void stop();
  // For a process that exits with the engine open: keeps the thread out of UCX, which is about to
  // be unloaded. The lock need not be held.
  void halt() noexcept;

 private:
  [[gnu::cold]] static void unpark() noexcept;
  int start() noexcept;
  void run();
  bool doze(Nanoseconds duration);
  void park();
  void serve(std::int64_t polls);
  bool poll();
  void describe(Needs& needs) const override;

  static inline constinit HelperThread* instance_ = nullptr;
  static inline constinit LockedCount work_;
  static inline constinit int task_withholders_ = 0;
  // Also while there is no thread yet. Whoever else clears it starts the thread or posts the alarm.
  static inline constinit std::atomic<bool> is_parked_ = false;

  Progress& progress_;
  bool is_allowed_;
  bool exists_ = false;
  int windows_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<bool> is_polling_ = false;
  sem_t alarm_{};
  pthread_t thread_{};
};

}  // namespace tagline
