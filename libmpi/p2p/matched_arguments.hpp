// Handles of the messages that matched probes return.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/p2p/receive.hpp"

namespace tagline {

template <>
struct HandleTraits<p2p::Message> {
  using Handle = MPI_Message;
  static constexpr HandleKind kind = HandleKind::message;
  static constexpr ErrorClass error_class = ErrorClass::request;
  static constexpr const char* noun = "message";
  static Handle null() { return MPI_MESSAGE_NULL; }
};

}  // namespace tagline
