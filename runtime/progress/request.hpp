// A nonblocking or persistent operation.
#pragma once

#include <cstdint>

#include "runtime/base/error_handler.hpp"
#include "runtime/base/pool.hpp"
#include "runtime/progress/awaited.hpp"

namespace tagline {

// Each ABI has its own numbers for these; the entry points translate.
inline constexpr int any_source = -1;
inline constexpr int null_process = -2;
inline constexpr int any_tag = -1;

// As it starts, it is the standard's "empty" status.
struct Status {
  int source = any_source;
  int tag = any_tag;
  std::int64_t bytes = 0;
  bool cancelled = false;
};

class Request : public Object, public Awaited, public Pooled {
 public:
  // Where its errors are raised. May be null.
  ErrorTarget* owner() const { return owner_.get(); }

  bool is_persistent() const { return is_persistent_; }
  void make_persistent() { is_persistent_ = true; }
  // From start() until its completion has been reported.
  bool is_active() const { return state_ != State::inactive; }
  bool is_pending() const { return state_ == State::pending; }

  // Complete, and freeing it is all that is left to do for a caller that wants no status.
  bool is_disposable() const { return is_disposable_; }

  void start();
  virtual void cancel() {}
  // Once it is no longer pending: fills in the status, and then throws if the operation failed.
  virtual void collect(Status& status) = 0;
  // Its completion has been reported for the last time.
  virtual void retire() { state_ = State::inactive; }
  // The program has freed its handle. A pending operation goes on, and keeps itself alive.
  virtual void abandon() {
    if (!is_pending()) return;
    is_abandoned_ = true;
    retain();
  }

 protected:
  explicit Request(ErrorTarget* owner) : owner_(owner) {}

  // What start() does. It may call complete() at once.
  virtual void begin() {}
  // For an operation that began before it had a request.
  void mark_pending() { state_ = State::pending; }
  // May destroy an abandoned request. UCX callbacks may call it. `has_succeeded` promises that
  // collect() would only fill in the status.
  void complete(bool has_succeeded = false) noexcept {
    state_ = State::complete;
    is_disposable_ = has_succeeded && !is_persistent_;
    if (is_abandoned_) release();
  }

 private:
  enum class State : std::uint8_t { inactive, pending, complete };

  Ref<ErrorTarget> owner_;
  State state_ = State::inactive;
  bool is_persistent_ = false;
  bool is_abandoned_ = false;
  bool is_disposable_ = false;
};

inline void Request::start() {
  state_ = State::pending;
  try {
    begin();
  } catch (...) {
    state_ = State::inactive;
    throw;
  }
}

}  // namespace tagline
