// The one lock around the engine. It is really taken only while several threads may be in MPI. A
// thread lets go of it when it waits and when it calls the program back.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

namespace tagline {

// Told of each release of the lock, while it is still held.
class ReleaseObserver {
 public:
  virtual void before_release() noexcept = 0;

 protected:
  ~ReleaseObserver() = default;
};

class EngineLock {
 public:
  void enter() {
    if (is_needed()) acquire();
  }
  void leave() {
    if (depth_ > 0 && --depth_ == 0) release();
  }

  // Counts the reasons to lock. Call them between enter() and leave(), and add a reason before the
  // thread that it is for can enter.
  void add_need();
  void drop_need() { --needs_; }
  int needs() const { return needs_.load(std::memory_order_relaxed); }

  bool is_wanted() const { return waiting_.load(std::memory_order_relaxed) > 0; }
  // How often the lock has passed from one thread to another.
  std::uint64_t handovers() const { return handovers_; }
  void observe(ReleaseObserver* observer) { observer_ = observer; }

  // The name of the MPI function that the holder is in.
  const char* call = "";

 private:
  friend class Unlocked;
  bool is_needed() const { return needs() > 0; }
  void acquire();
  void release();

  // The first reason is that any thread may use info objects and sessions before MPI_Init.
  std::atomic<int> needs_ = 1;
  int depth_ = 0;  // A datatype callback runs inside UCX, keeps the lock, and may call MPI.
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<const void*> owner_ = nullptr;
  const void* previous_owner_ = nullptr;
  std::atomic<int> waiting_ = 0;
  std::uint64_t handovers_ = 0;
  ReleaseObserver* observer_ = nullptr;
};

inline constinit EngineLock engine_lock;

// Lets other threads into MPI for its lifetime. The program's callbacks run under one, since they
// may take locks of their own, such as Python's.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  int depth_;
  const char* call_;
};

}  // namespace tagline
