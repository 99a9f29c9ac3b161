#include "runtime/base/engine_lock.hpp"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include <link.h>
#include "runtime/base/log.hpp"

namespace tagline {
namespace {

// Revoking the bias costs as much as the mutex does over this many calls.
constexpr int calls_to_earn_bias = 1000;

constinit link_map any_library{};

long membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0); }

bool can_fence_other_threads() {
  const long commands = membarrier(MEMBARRIER_CMD_QUERY);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

// Registering takes milliseconds, so it is put off until a second thread really comes.
void fence_other_threads() {
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) == 0) return;
  membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0) die("the system refused membarrier()");
}

}  // namespace

constinit link_map* const EngineLock::closed = &any_library;

void EngineLock::close_fast_paths() {
  ++duties_;
  are_fast_paths_closed_ = true;
  update_gate_or_duty();
}

void EngineLock::set_gate(link_map* const* link) {
  gate_ = link ? link : &closed;
  update_gate_or_duty();
}

void EngineLock::update_gate_or_duty() {
  gate_or_duty_ = observer_ || are_fast_paths_closed_ ? &closed : gate_;
}

bool EngineLock::is_held() const {
  const void* self = __builtin_thread_pointer();
  return mutex_owner_.load(std::memory_order_relaxed) == self ||
         (bias_owner_.load(std::memory_order_relaxed) == self &&
          is_bias_owner_inside_.load(std::memory_order_relaxed));
}

void EngineLock::enter_slowly() {
  if (is_held()) {
    ++nested_;
  } else {
    const void* self = __builtin_thread_pointer();
    if (pthread_mutex_trylock(&mutex_) != 0) {
      ++waiting_;
      pthread_mutex_lock(&mutex_);
      --waiting_;
    }
    if (biased_to_.load(std::memory_order_relaxed)) revoke_bias();
    mutex_owner_.store(self, std::memory_order_relaxed);
    if (const void* previous = std::exchange(previous_owner_, self); previous != self) {
      ++handovers_;
      // The helper thread comes seldom, and so the bias goes straight back.
      calls_in_a_row_ =
          self == bias_owner_ && previous == denied_bias_ ? calls_to_earn_bias - 1 : 0;
    }
  }
  ++duties_;
}

void EngineLock::leave_slowly() {
  if (nested_ > 0) {
    --nested_;
    --duties_;
    return;
  }
  if (observer_) observer_->before_release();
  if (mutex_owner_.load(std::memory_order_relaxed)) return release_mutex();
  is_bias_owner_inside_.store(false, std::memory_order_release);
}

void EngineLock::observe(ReleaseObserver* observer) {
  duties_ += (observer ? 1 : 0) - (observer_ ? 1 : 0);
  observer_ = observer;
  update_gate_or_duty();
}

// After the fence, the bias owner has either shown that it is inside, or will see the revocation.
void EngineLock::revoke_bias() {
  ++waiting_;
  biased_to_ = nullptr;
  fence_other_threads();
  for (int tries = 0; is_bias_owner_inside_.load(std::memory_order_acquire); ++tries) {
    tries < 100 ? sched_yield() : usleep(200);
  }
  --waiting_;
}

void EngineLock::release_mutex() {
  if (calls_in_a_row_ <= calls_to_earn_bias) ++calls_in_a_row_;
  if (calls_in_a_row_ == calls_to_earn_bias && previous_owner_ != denied_bias_) {
    // Only one thread ever gets the bias: a former bias owner could still clear a new one's flag.
    if (!bias_owner_ && can_fence_other_threads()) bias_owner_ = previous_owner_;
    if (bias_owner_ == previous_owner_) biased_to_ = previous_owner_;
  }
  --duties_;
  mutex_owner_.store(nullptr, std::memory_order_relaxed);
  pthread_mutex_unlock(&mutex_);
}

Unlocked::Unlocked() : nested_(std::exchange(engine_lock.nested_, 0)), call_(engine_lock.call) {
  engine_lock.duties_ -= nested_;
  engine_lock.leave();
}

Unlocked::~Unlocked() {
  engine_lock.enter();
  engine_lock.nested_ = nested_;
  engine_lock.duties_ += nested_;
  engine_lock.call = call_;
}

}  // namespace tagline
