#include "runtime/rma/control.hpp"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "runtime/base/log.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/thread.hpp"
#include "runtime/failure/monitor.hpp"

namespace tagline::rma {
namespace {

constexpr std::int32_t held_exclusively = -1;

// The process that is in the way needs nothing but a core.
template <class Condition>
void spin_while(const Comm* comm, const Condition& holds) {
  for (int spins = 0; holds(); spins += spins < 1000) {
    if (spins < 1000) continue;
    if (comm) comm->services().failures->require_all_alive(*comm);
    sched_yield();
  }
}

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

// Whether others can have the kernel fence this process. Signing up for that blocks for some 10 ms,
// so it is done only for a process that keeps asking, and on a thread that ends with it.
bool can_be_fenced() {
  static constinit std::atomic<bool> is_signed_up = false;
  static constinit std::int64_t questions = 0;
  if (++questions == 4096) {
    const auto sign_up = [](void* /*unused*/) -> void* {
      is_signed_up = membarrier(MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED);
      return nullptr;
    };
    pthread_t thread{};
    if (start_thread(thread, "tagline-sign-up", sign_up, nullptr) == 0) pthread_detach(thread);
  }
  return is_signed_up;
}

}  // namespace

bool Control::try_lock(LockKind kind) {
  const bool is_shared = kind == LockKind::shared;
  for (std::int32_t seen = holders.load(); is_shared ? seen != held_exclusively : seen == 0;) {
    if (holders.compare_exchange_weak(seen, is_shared ? seen + 1 : held_exclusively)) return true;
  }
  return false;
}

bool Control::unlock(LockKind kind) {
  const std::int32_t share = kind == LockKind::shared ? 1 : held_exclusively;
  return holders.fetch_sub(share) == share && waiters.load() > 0;
}

Nanoseconds Control::pause_for_readers() const {
  if (exclusive_waiters.load(std::memory_order_relaxed) == 0) return 0;
  return std::max<Nanoseconds>(0, millisecond - monotonic_now() % (4 * millisecond));
}

bool LockAttempt::succeeds() {
  if (!target_.try_lock(kind_)) {
    set_waiting(true);
    if (!own_.wants_wake_up.load()) own_.wants_wake_up.store(true);
    // The holder may have left before it could see either of those.
    if (!target_.try_lock(kind_)) return false;
  }
  set_waiting(false);
  return true;
}

void LockAttempt::set_waiting(bool is_waiting) {
  if (std::exchange(is_waiting_, is_waiting) == is_waiting) return;
  const int change = is_waiting ? 1 : -1;
  target_.waiters += change;
  if (kind_ == LockKind::exclusive) target_.exclusive_waiters += change;
}

bool AccumulateLock::is_free_after_fence(const Control& target, Control& own) {
  if (!target.was_exclusive.load() && can_be_fenced()) own.skips_fences.store(true);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return !target.is_exclusive.load();
}

void AccumulateLock::lock_exclusive() const {
  std::atomic<bool>& is_taken = target_.is_exclusive;
  spin_while(comm_,
             [&] { return is_taken.load(std::memory_order_relaxed) || is_taken.exchange(true); });
  if (!target_.was_exclusive.load()) {
    target_.was_exclusive.store(true);
    const auto skips = [&](const Control& other) { return &other != &own_ && other.skips_fences; };
    if (std::ranges::any_of(all_, skips) && !membarrier(MEMBARRIER_CMD_GLOBAL_EXPEDITED)) {
      die(text("cannot fence the other ranks of this host: membarrier: ", system_reason(errno)));
    }
  }
  for (const Control& process : all_) {
    spin_while(comm_, [&] { return process.shares_lock.load() == number(); });
  }
}

}  // namespace tagline::rma
