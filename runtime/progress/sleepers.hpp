// The threads that sleep in MPI. One of them, the leader, sleeps on the descriptors and wakes for
// every event. The others are woken by whichever thread brings about what they wait for.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/clock.hpp"
#include "runtime/base/engine_lock.hpp"
#include "runtime/base/function_ref.hpp"
#include "runtime/progress/awaited.hpp"

namespace tagline {

class Transport;

// Whether a wait is over. Any thread may ask, with the engine lock held. It must not wait or call
// the program back, and it is not asked again after it has said yes.
using Condition = FunctionRef<bool()>;

// For sources of progress that cause no event unless they are told to, such as shared memory.
class SleepObserver {
 public:
  virtual void before_sleep() = 0;
  virtual void after_sleep() = 0;

 protected:
  ~SleepObserver() = default;
};

// A blocking call of the program's.
struct Wait {
  const Awaited& what;
  const char* call;
  // These two are set when it first sleeps. No two waits have the same number.
  std::uint64_t number = 0;
  int thread = 0;
  const void* caller = nullptr;  // As find_caller() gives it. Not set for the leader.
};

// Runs on the leader, if that is in a Wait.
class WaitWatcher {
 public:
  // A poll has just found no work. Gives how long the sleep may last.
  virtual Nanoseconds found_nothing() noexcept = 0;
  // The same for a test, on any thread of the program.
  virtual void tested_in_vain() noexcept = 0;
  // Negative for none.
  virtual int descriptor() const = 0;
  virtual void read_descriptor() noexcept = 0;

 protected:
  ~WaitWatcher() = default;
};

class Sleepers final : private ReleaseObserver {
 public:
  explicit Sleepers(Transport& transport);
  Sleepers(const Sleepers&) = delete;
  Sleepers& operator=(const Sleepers&) = delete;
  ~Sleepers();

  void add(SleepObserver& observer) { observers_.push_back(&observer); }
  void remove(SleepObserver& observer) { std::erase(observers_, &observer); }

  // Sleeps once, and gives true if `done` held meanwhile. `poll` is called after the observers were
  // told, and keeps the thread awake if it finds work. Where no event can be had, the sleep lasts
  // `nap`.
  bool sleep(Wait& wait, Condition done, Condition poll, Nanoseconds nap);
  // For the helper thread.
  bool sleep(const Awaited& what, Condition done, Condition poll, Nanoseconds nap);

  void watch_with(WaitWatcher* watcher) { watcher_ = watcher; }
  WaitWatcher* watcher() const { return watcher_; }
  std::uint64_t waits_begun() const { return waits_begun_; }
  // The waits that sleep, and are not over even now.
  std::vector<const Wait*> fruitless_waits();

  // Work was added that the leader has not seen.
  void alert() { has_news_ = true; }

  // While one exists, every sleep is a nap: a task polls for something that causes no event.
  class Napping {
   public:
    explicit Napping(Sleepers& sleepers) : count_(++sleepers.nappings_) {}
    Napping(const Napping&) = delete;
    Napping& operator=(const Napping&) = delete;
    ~Napping() { --count_; }

   private:
    int& count_;
  };
  bool is_napping() const { return nappings_ > 0; }

 private:
  struct Sleeper;
  bool sleep(Sleeper& self, Condition poll, Nanoseconds nap);
  void wake_those_done() noexcept;
  void sleep_on_descriptors(Sleeper& self, Nanoseconds nap);
  void keep_watch(Sleeper& self, Condition poll, Nanoseconds nap);
  void wake(Sleeper& sleeper) const;
  void before_release() noexcept override;

  Transport& transport_;
  int doorbell_;  // An eventfd that wakes the leader.
  std::vector<SleepObserver*> observers_;
  std::vector<Sleeper*> asleep_;
  Sleeper* leader_ = nullptr;
  WaitWatcher* watcher_ = nullptr;
  std::uint64_t waits_begun_ = 0;
  std::uint64_t activity_seen_ = 0;
  bool has_news_ = false;
  int nappings_ = 0;
};

}  // namespace tagline
