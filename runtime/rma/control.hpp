// The words through which the processes that can reach a segment keep out of each other's way: its
// passive-target lock, and the gate that makes accumulates atomic.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/base/clock.hpp"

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
  alignas(64) std::atomic<bool> gate_is_closed;
  std::atomic<bool> gate_was_closed;  // Ever.

  // These are about the rank's process, and not about its segment.
  alignas(64) std::atomic<std::int64_t> passing_gate;  // Its number, or zero.
  std::atomic<bool> skips_fences;                      // At gates that were never closed.
  std::atomic<bool> wants_wake_up;                     // When a lock becomes free.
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

// Any number of processes pass a segment's gate at once, each to update one word with a CPU atomic.
// One that uses plain loads and stores closes it first. Passing writes to no line that others use.
//
// A passer announces itself and then looks at the gate, and a closer does the reverse, which takes
// a fence on both sides. That fence costs as much as the update, and most gates are never closed.
// So a frequent passer leaves it out there, and the first closer has the kernel make up for it.
class Gate {
 public:
  // `all` are the controls of the processes that can reach the segment.
  Gate(Control& target, Control& own, std::span<Control> all)
      : target_(target), own_(own), all_(all) {}

  // False, with nothing done, if the gate is closed.
  template <class Action>
  [[gnu::always_inline]] bool try_pass(const Action& action) const {
    own_.passing_gate.store(number(), std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool is_open = (own_.skips_fences.load() && !target_.gate_was_closed.load()) ||
                         is_open_after_fence(target_, own_);
    if (is_open) action();
    own_.passing_gate.store(0, std::memory_order_release);
    return is_open;
  }

  // Others spin meanwhile, so the action must be brief and must not throw.
  template <class Action>
  void close_for(const Action& action) const {
    close();
    action();
    target_.gate_is_closed.store(false, std::memory_order_release);
  }

 private:
  std::int64_t number() const {
    return reinterpret_cast<char*>(&target_ + 1) - reinterpret_cast<char*>(all_.data());
  }
  static bool is_open_after_fence(const Control& target, Control& own);
  void close() const;

  Control& target_;
  Control& own_;
  std::span<Control> all_;
};

}  // namespace tagline::rma
