// A nonblocking or persistent operation.
#pragma once

#include <cstdint>

#include <optional>
#include "runtime/base/assert.hpp"
#include "runtime/base/error_handler.hpp"
#include "runtime/base/pool.hpp"
#include "runtime/progress/awaited.hpp"
#include "runtime/progress/helper_thread.hpp"
#include "runtime/transport/loss.hpp"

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
  ~Request() override {
    if (rarely(is_pending())) HelperThread::work_ended();
  }

  // Where its errors are raised. May be null.
  ErrorTarget* owner() const { return owner_.get(); }

  bool is_persistent() const { return (traits_ & persistent) != 0; }
  void make_persistent() { traits_ |= persistent; }
  // What runtime/observe keeps with it, if anything.
  Object* observation() const { return (traits_ & observed) != 0 ? observation_ : nullptr; }
  void set_observation(Object* observation) {
    observation_ = observation;
    traits_ |= observed;
    is_disposable_ = false;
  }
  // From start() until its completion has been reported.
  bool is_active() const { return state_ != State::inactive; }
  bool is_pending() const { return state_ == State::pending; }

  // Complete, and freeing it is all that is left to do for a caller that wants no status.
  bool is_disposable() const { return is_disposable_; }

  void start();
  virtual void cancel() {}
  // Of a pending one: a death that the program has to acknowledge before it waits for it any
  // longer.
  virtual std::optional<Loss> hindrance() const { return std::nullopt; }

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
  void mark_pending() {
    if (std::exchange(state_, State::pending) != State::pending) HelperThread::work_began();
  }
  // May destroy an abandoned request. UCX callbacks may call it. `has_succeeded` promises that
  // collect() would only fill in the status.
  void complete(bool has_succeeded = false) noexcept {
    TAGLINE_ASSERT(is_pending());
    HelperThread::work_ended();
    state_ = State::complete;
    is_disposable_ = has_succeeded && traits_ == 0;
    if (is_abandoned_) release();
  }

 private:
  enum class State : std::uint8_t { inactive, pending, complete };
  static constexpr std::uint8_t persistent = 1;
  static constexpr std::uint8_t observed = 2;

  Ref<ErrorTarget> owner_;
  Object* observation_;  // Set with its trait, which spares other requests the store.
  State state_ = State::inactive;
  std::uint8_t traits_ = 0;
  bool is_abandoned_ = false;
  bool is_disposable_ = false;
};

inline void Request::start() {
  mark_pending();
  try {
    begin();
  } catch (...) {
    if (is_pending()) HelperThread::work_ended();
    state_ = State::inactive;
    throw;
  }
}

}  // namespace tagline
