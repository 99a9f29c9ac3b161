// The words through which the processes that can reach a segment keep out of each other's way: its
// passive-target lock, and the reader-writer lock that makes accumulates atomic.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/base/clock.hpp"

namespace tagline {
class Comm;
}

namespace tagline::rma {

enum class LockKind : std::uint8_t { shared, exclusive };

// One for each rank of a window. All zeros is its initial state. The groups have a cache line each.
struct Control {
  // A shared request passes a waiting exclusive one: the holders may be waiting for its owner.
  bool try_lock(LockKind kind);
  // True if that freed the lock while somebody waits for it.
  bool unlock(LockKind kind);
  // How long a process that has given up a shared lock should stay away. While an exclusive request
  // waits, all of them stay away for the same part of each period, so that it is not starved.
  Nanoseconds pause_for_readers() const;

  alignas(64) std::atomic<std::int32_t> holders;  // Or -1 for one exclusive holder.
  std::atomic<std::int32_t> waiters;
  std::atomic<std::int32_t> exclusive_waiters;
  alignas(64) std::atomic<bool> is_exclusive;
  std::atomic<bool> was_exclusive;  // Ever.

  // These are about the rank's process, and not about its segment.
  alignas(64) std::atomic<std::int64_t> shares_lock;  // Its number, or zero.
  std::atomic<bool> skips_fences;                     // At locks that were never exclusive.
  std::atomic<bool> wants_wake_up;                    // When a lock becomes free.
};

// One request for a lock. From its first failure on it counts as a waiter.
class LockAttempt {
 public:
  LockAttempt(Control& target, Control& own, LockKind kind)
      : target_(target), own_(own), kind_(kind) {}
  LockAttempt(const LockAttempt&) = delete;
  LockAttempt& operator=(const LockAttempt&) = delete;
  ~LockAttempt() { set_waiting(false); }

  // After a failure, whoever frees the lock will wake this process.
  bool succeeds();

 private:
  void set_waiting(bool is_waiting);

  Control& target_;
  Control& own_;
  LockKind kind_;
  bool is_waiting_ = false;
};

// Any number of processes share a segment's accumulate lock at once, each to update one word with a
// CPU atomic. One that uses plain loads and stores takes it exclusively. Sharing writes to no line
// that others use.
//
// A sharer announces itself and then looks at the lock, and an exclusive holder does the reverse,
// which takes a fence on both sides. That fence costs as much as the update, and most locks are
// never exclusive. So a frequent sharer leaves it out there, and the first exclusive holder has the
// kernel make up for it.
class AccumulateLock {
 public:
  // `all` are the controls of the processes that can reach the segment.
  AccumulateLock(Control& target, Control& own, std::span<Control> all, const Comm* comm = nullptr)
      : target_(target), own_(own), all_(all), comm_(comm) {}

  // False, with nothing done, if it is held exclusively.
  template <class Action>
  [[gnu::always_inline]] bool try_shared(const Action& action) const {
    own_.shares_lock.store(number(), std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool is_free = (own_.skips_fences.load() && !target_.was_exclusive.load()) ||
                         is_free_after_fence(target_, own_);
    if (is_free) action();
    own_.shares_lock.store(0, std::memory_order_release);
    return is_free;
  }

  // Others spin meanwhile, so the action must be brief and must not throw. This throws if a rank of
  // the communicator has died, and may have left the lock taken.
  template <class Action>
  void exclusively(const Action& action) const {
    lock_exclusive();
    action();
    target_.is_exclusive.store(false, std::memory_order_release);
  }

 private:
  std::int64_t number() const {
    return reinterpret_cast<char*>(&target_ + 1) - reinterpret_cast<char*>(all_.data());
  }
  static bool is_free_after_fence(const Control& target, Control& own);
  void lock_exclusive() const;

  Control& target_;
  Control& own_;
  std::span<Control> all_;
  const Comm* comm_;
};

}  // namespace tagline::rma
