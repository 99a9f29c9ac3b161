#include "runtime/progress/engine_lock.hpp"

#include <algorithm>
#include <utility>

namespace tagline {

void EngineLock::acquire() {
  const void* self = __builtin_thread_pointer();
  if (owner_.load(std::memory_order_relaxed) != self) {
    if (pthread_mutex_trylock(&mutex_) != 0) {
      ++waiting_;
      pthread_mutex_lock(&mutex_);
      --waiting_;
    }
    owner_.store(self, std::memory_order_relaxed);
    if (std::exchange(previous_owner_, self) != self) ++handovers_;
  }
  ++depth_;
}

void EngineLock::release() {
  if (observer_) observer_->before_release();
  owner_.store(nullptr, std::memory_order_relaxed);
  pthread_mutex_unlock(&mutex_);
}

void EngineLock::add_need() {
  if (depth_ == 0) acquire();
  ++needs_;
}

Unlocked::Unlocked() : depth_(std::exchange(engine_lock.depth_, 0)), call_(engine_lock.call) {
  if (depth_ > 0) engine_lock.release();
}

Unlocked::~Unlocked() {
  if (depth_ > 0 || engine_lock.is_needed()) {
    engine_lock.acquire();
    engine_lock.depth_ = std::max(depth_, 1);
  }
  engine_lock.call = call_;
}

}  // namespace tagline
