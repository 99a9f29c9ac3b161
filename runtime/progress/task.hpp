// An operation of several steps, written as a coroutine. It does nothing until it is awaited by
// another Task or started. A task never blocks: it awaits.
#pragma once

#include <coroutine>
#include <exception>
#include <utility>

#include "runtime/base/pool.hpp"

namespace tagline {

class TaskObserver {
 public:
  // May destroy the task.
  virtual void task_ended() noexcept = 0;

 protected:
  ~TaskObserver() = default;
};

class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct Ending : std::suspend_always {
    void await_suspend(Handle ended) const noexcept {
      const promise_type& promise = ended.promise();
      if (promise.caller) {
        promise.caller.resume();
      } else if (promise.observer) {
        promise.observer->task_ended();
      }
    }
  };

  struct promise_type : Pooled {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    Ending final_suspend() const noexcept { return {}; }
    void return_void() const {}
    void unhandled_exception() { failure = std::current_exception(); }

    std::coroutine_handle<> caller;
    TaskObserver* observer = nullptr;
    std::exception_ptr failure;
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Runs it up to its first suspension.
  void start(TaskObserver* observer = nullptr) {
    handle_.promise().observer = observer;
    handle_.resume();
  }
  bool has_ended() const { return handle_.done(); }
  void rethrow_failure() const {
    if (handle_ && handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
  }

  // A task that ends without suspending returns to its caller like a function. Symmetric transfer
  // would let a loop of those overflow the stack in unoptimised builds.
  bool await_ready() {
    handle_.resume();
    return handle_.done();
  }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  void await_resume() const { rethrow_failure(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace tagline
