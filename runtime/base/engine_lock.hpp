// The one lock around the engine. Every call takes it, whatever the thread level, because info
// objects, sessions and tools may be used by any thread at any time (MPI 5.0, 11.4.1). A thread
// lets go of it when it waits and when it calls the program back.
//
// Most programs call from one thread, and an atomic instruction would stall each of their calls
// until the last message had reached the peer's cache. So a thread that has had the lock to itself
// for long has it biased towards it, and enters with a plain store. Any other thread takes the
// mutex, and revokes the bias with a fence that the kernel runs on every core.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "runtime/base/hints.hpp"

struct link_map;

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
    if (!enter_biased()) enter_slowly();
  }
  // `first` is called unless that is a plain store, so what only a duty asks for costs nothing
  // else.
  template <class First>
  [[gnu::always_inline]] void leave(const First& first) {
    if (rarely(duties_ > 0)) {
      first();
      return leave_slowly();
    }
    is_bias_owner_inside_.store(false, std::memory_order_release);
  }
  void leave() {
    leave([] {});
  }
  // From now on briefly() always fails, and leave() always has a duty. The caller holds the lock.
  void close_fast_paths();
  // Whether the calling thread holds it.
  bool is_held() const;
  // Whether the call was made by a callback that keeps the lock.
  bool is_nested() const { return nested_ > 0; }

  // Calls with a buffer must ask where it lies, unless the gate is a null link; see
  // gpu/detection.hpp. With no link it is closed.
  void set_gate(link_map* const* link);
  bool is_gate_closed() const { return *gate_ != nullptr; }

  // Gives what `attempt` does, or false without calling it if the lock cannot be had at once and
  // for nothing. `attempt` neither waits, throws nor calls the program back.
  template <bool has_buffer, class Attempt>
  [[gnu::always_inline]] bool briefly(const Attempt& attempt) {
    if (!enter_biased()) return false;
    const bool result = usually(has_buffer ? !*gate_or_duty_ : duties_ == 0) && attempt();
    is_bias_owner_inside_.store(false, std::memory_order_release);
    return result;
  }

  bool is_wanted() const { return waiting_.load(std::memory_order_relaxed) > 0; }
  // How often the lock has passed from one thread to another.
  std::uint64_t handovers() const { return handovers_; }
  void observe(ReleaseObserver* observer);
  // The calling thread is not the program's, and must never take the one bias from that.
  void deny_bias() { denied_bias_ = __builtin_thread_pointer(); }
  void allow_bias() { denied_bias_ = nullptr; }

  // The name of the MPI function that the holder is in.
  const char* call = "";

 private:
  friend class Unlocked;
  [[gnu::always_inline]] bool enter_biased() {
    const void* self = __builtin_thread_pointer();
    const auto has_bias = [&] { return biased_to_.load(std::memory_order_relaxed) == self; };
    if (rarely(!has_bias()) || rarely(is_bias_owner_inside_.load(std::memory_order_relaxed))) {
      return false;
    }
    is_bias_owner_inside_.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (usually(has_bias())) return true;
    is_bias_owner_inside_.store(false, std::memory_order_release);
    return false;
  }
  void enter_slowly();
  void leave_slowly();
  void revoke_bias();
  void release_mutex();
  void update_gate_or_duty();

  static link_map* const closed;

  // What a plain store would not end: the mutex, an observer, each nested entry, and closed fast
  // paths.
  int duties_ = 0;
  link_map* const* gate_ = &closed;
  link_map* const* gate_or_duty_ = &closed;  // So that a fast path tests one word for both.
  bool are_fast_paths_closed_ = false;
  int nested_ = 0;  // A datatype callback runs inside UCX, keeps the lock, and may call MPI.
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<const void*> mutex_owner_ = nullptr;
  std::atomic<const void*> bias_owner_ = nullptr;
  std::atomic<const void*> biased_to_ = nullptr;  // The bias owner, while its bias lasts.
  std::atomic<const void*> denied_bias_ = nullptr;
  std::atomic<bool> is_bias_owner_inside_ = false;
  int calls_in_a_row_ = 0;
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
  int nested_;
  const char* call_;
};

// Makes what follows count as a nested call, for its lifetime.
class Nested {
 public:
  Nested() { engine_lock.enter(); }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { engine_lock.leave(); }
};

}  // namespace tagline
