// What happens to an error once an entry point has caught it.
#pragma once

#include "runtime/base/object.hpp"

namespace tagline {

class ErrorTarget;

class ErrorHandler : public Object {
 public:
  // `code` is in the program's ABI. If this returns, so does the MPI call.
  virtual void handle(ErrorTarget& target, int code, const char* message) const = 0;
};

// An object on which errors are raised: a communicator, window, file or session.
class ErrorTarget : public Object {
 public:
  // Null stands for MPI_ERRORS_ARE_FATAL.
  Ref<const ErrorHandler> error_handler;
};

}  // namespace tagline
