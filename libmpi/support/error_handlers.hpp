// Error handlers, and the bodies that communicators, windows, files and sessions share for them.
#pragma once

#include <exception>
#include <functional>
#include <string>

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"

namespace tagline {

template <>
struct HandleTraits<ErrorHandler> {
  using Handle = MPI_Errhandler;
  static constexpr HandleKind kind = HandleKind::error_handler;
  static constexpr ErrorClass error_class = ErrorClass::errhandler;
  static constexpr const char* noun = "error handler";
  static Handle null() { return MPI_ERRHANDLER_NULL; }
  static ErrorHandler* predefined(Handle handle);
  static std::optional<Handle> predefined_handle(const ErrorHandler& handler);
};

// Calls the target's handler. With no handler it ends the job, and with no target it calls the
// initial handler.
void raise_error(ErrorTarget* target, int code, const char* message);

// A handler whose handle is a constant or an address. It is never freed.
class NamedHandler : public ErrorHandler {
 public:
  explicit NamedHandler(MPI_Errhandler name);

  MPI_Errhandler constant;
};

// It leaves the error to the caller, as MPI_ERRORS_RETURN does.
class ReturningHandler final : public NamedHandler {
 public:
  using NamedHandler::NamedHandler;
  void handle(ErrorTarget& /*target*/, int /*code*/, const char* /*message*/) const override {}
};

template <class T>
class UserErrorHandler final : public ErrorHandler {
 public:
  using Function = void(HandleOf<T>*, int*, ...);
  explicit UserErrorHandler(Function* callback) : function(callback) {}

  void handle(ErrorTarget& target, int code, const char* message) const override {
    // A target of another class stands for the null handle, as for files that failed to open.
    std::optional<TemporaryHandle<T>> temporary;
    if (auto* object = dynamic_cast<T*>(&target)) temporary.emplace(*object);
    HandleOf<T> handle = temporary ? temporary->handle : HandleTraits<T>::null();
    const Unlocked unlocked;
    if (proxy) return proxy(handle, code, message);
    function(&handle, &code, message, nullptr);
  }

  Function* const function;
  // C++ bindings have this called in place of the function.
  std::function<void(HandleOf<T>, int, const char*)> proxy;
};

namespace arg {

// A predefined handler, or one that was made for objects of class T.
template <class T>
const ErrorHandler& error_handler(MPI_Errhandler handle) {
  const ErrorHandler& handler = Handles<ErrorHandler>::get(handle);
  if (handler.slot() != 0 && !dynamic_cast<const UserErrorHandler<T>*>(&handler)) {
    fail(ErrorClass::errhandler, "the error handler was not made for a ", HandleTraits<T>::noun);
  }
  return handler;
}

}  // namespace arg

inline MPI_Errhandler publish_error_handler(const ErrorTarget& target) {
  return target.error_handler ? Handles<ErrorHandler>::publish(*target.error_handler)
                              : MPI_ERRORS_ARE_FATAL;
}

template <class T>
int create_error_handler(const MpiFunction& call, typename UserErrorHandler<T>::Function* function,
                         MPI_Errhandler* errhandler) {
  return guarded_at_any_time(call, [&] {
    MPI_Errhandler& result = arg::out(errhandler, "errhandler");
    result = Handles<ErrorHandler>::publish(
        *make<UserErrorHandler<T>>(arg::not_null(function, "the function")));
  });
}

template <class T>
int set_error_handler(const MpiFunction& call, HandleOf<T> handle, MPI_Errhandler errhandler) {
  return guarded(call, handle,
                 [&](T& object) { object.error_handler = &arg::error_handler<T>(errhandler); });
}

template <class T>
int get_error_handler(const MpiFunction& call, HandleOf<T> handle, MPI_Errhandler* errhandler) {
  return guarded(call, handle, [&](T& object) {
    MPI_Errhandler& result = arg::out(errhandler, "errhandler");
    result = publish_error_handler(object);
  });
}

template <class T>
int call_error_handler(const MpiFunction& call, HandleOf<T> handle, int code) {
  // What the handler throws is for the program, and must not be reported as another error.
  std::exception_ptr thrown;
  const int result = guarded(call, handle, [&](T& object) {
    try {
      raise_error(&object, code, text(call.name, ": the program raised error code ", code).c_str());
    } catch (...) {
      thrown = std::current_exception();
    }
  });
  if (thrown) std::rethrow_exception(thrown);
  return result;
}

}  // namespace tagline
