// The frame of every entry point: take the engine lock, tell any observers, check that MPI is
// running, and turn an exception into a call of the right error handler.
//
// The hot calls are flattened. In a unity build that would take in their rare paths too, so the
// functions on those are `noinline`, here and among the `arg::` converters.
#pragma once

#include <type_traits>

#include "libmpi/support/handles.hpp"
#include "libmpi/support/mpi_function.hpp"
#include "runtime/base/engine_lock.hpp"
#include "runtime/base/error_handler.hpp"
#include "runtime/gpu/failure.hpp"
#include "runtime/observe/hook.hpp"

namespace tagline {

// One call of an MPI function.
class Call {
 public:
  [[gnu::always_inline]] explicit Call(const MpiFunction& function) : name_(function.name) {
    engine_lock.enter();
    engine_lock.call = name_;
    if (rarely(observe::is_on)) observe::enter(name_);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  [[gnu::always_inline]] ~Call() {
    target_ = nullptr;
    engine_lock.leave([] {
      if (observe::is_on) observe::leave();
    });
  }

  // Errors are raised on `target` from now on, and it stays alive until the call ends. With none,
  // they are raised on MPI_COMM_SELF.
  void raise_on(ErrorTarget* target) { target_ = target; }

  // Passes the exception being handled to the error handler, and gives its code.
  int report() const { return report(name_, target_.get()); }

 private:
  [[gnu::cold, gnu::noinline]] static int report(const char* name, ErrorTarget* target);
  const char* name_;
  Ref<ErrorTarget> target_;
};

// Throws unless the world model or a session is open.
[[gnu::noinline]] void require_open_engine();

// For the functions that may be called before MPI_Init and after MPI_Finalize. `body` takes
// nothing, or the Call. What an error handler throws reaches the program, as C++ programs expect.
template <class Body>
[[gnu::always_inline]] inline int guarded_at_any_time(const MpiFunction& function,
                                                      const Body& body) {
  Call call(function);
  try {
    if constexpr (std::is_invocable_v<Body, Call&>) {
      body(call);
    } else {
      body();
    }
    return MPI_SUCCESS;
  } catch (...) {
    return call.report();
  }
}

template <class Body>
[[gnu::always_inline]] inline int guarded(const MpiFunction& function, const Body& body) {
  return guarded_at_any_time(function, [&](Call& call) {
    require_open_engine();
    if constexpr (std::is_invocable_v<Body, Call&>) {
      body(call);
    } else {
      body();
    }
    if (rarely(gpu::has_failure)) gpu::raise_failure();
  });
}

namespace detail {
template <class Lambda, class T>
T* parameter_of(void (Lambda::*)(T&) const);
}  // namespace detail

// For a call on a communicator, window, file or session. `body` takes the object, whose class it
// thereby names (MPICH's handles are all `int`), and errors are raised on that object.
template <class Handle, class Body>
[[gnu::always_inline]] inline int guarded(const MpiFunction& function, Handle handle,
                                          const Body& body) {
  using T = std::remove_pointer_t<decltype(detail::parameter_of(&Body::operator()))>;
  return guarded_at_any_time(function, [&](Call& call) {
    T* object = Handles<T>::find(handle);
    if (!object) [[unlikely]] {
      require_open_engine();
      object = &Handles<T>::get(handle);
    }
    call.raise_on(object);
    if constexpr (std::is_same_v<T, rma::Window>) {
      if (rarely(observe::is_on)) observe::use(*object);
    }
    body(*object);
    if (rarely(gpu::has_failure)) gpu::raise_failure();
  });
}

// A fast path past the guard, for calls so short that it would take a large part of their time.
// `attempt` takes the object, and neither waits nor throws. If this is false, nothing has been
// done, and the call takes its guarded path, which also finds the errors. So does every call
// while there are observers, and every one with a buffer that could be a GPU's.
template <class T, bool has_buffer = false, class Attempt>
[[gnu::always_inline]] inline bool took_fast_path(HandleOf<T> handle, const Attempt& attempt) {
  return engine_lock.briefly<has_buffer>([&]() __attribute__((always_inline)) {
    T* object = Handles<T>::find(handle);
    return usually(object) && usually(attempt(*object));
  });
}

}  // namespace tagline
