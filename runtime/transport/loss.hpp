// Why an operation can never succeed: a process has died, or its communicator has been revoked.
#pragma once

#include "runtime/base/error.hpp"
#include "runtime/base/process_id.hpp"

namespace tagline {

struct Loss {
  static constexpr Loss revocation() { return {-1, false}; }
  bool is_revocation() const { return dead < 0; }

  Error error() const;
  [[noreturn, gnu::cold]] void raise() const;

  ProcessId dead;
  bool is_of_this_job;
};

// Whether the error is that of a Loss.
inline bool is_loss(const Error& error) {
  return error.error_class() == ErrorClass::proc_failed ||
         error.error_class() == ErrorClass::revoked;
}

}  // namespace tagline
