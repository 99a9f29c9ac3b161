// Session handles.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/engine/session.hpp"

namespace tagline {

template <>
struct HandleTraits<Session> {
  using Handle = MPI_Session;
  static constexpr HandleKind kind = HandleKind::session;
  static constexpr ErrorClass error_class = ErrorClass::session;
  static constexpr const char* noun = "session";
  static Handle null() { return MPI_SESSION_NULL; }
};

}  // namespace tagline
