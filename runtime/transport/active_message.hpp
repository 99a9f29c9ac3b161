// UCX active messages carry what Tagline's own parts tell each other. They need no matching
// receive. Those to one process arrive in order unless they exceed a segment.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/process_id.hpp"

struct ucp_ep;

namespace tagline {

enum class AmType : std::uint8_t {
  wake_up,  // Has no handler: its arrival ends a sleep.
  escape,
  credit_request,
  credit_grant,
  channel_request,
  channel_reply,
  cancel_request,
  cancel_reply,
  keyed,
  recall,
  revocation,
  vote,
  file_pointer,
  check,
  watch,
  window_commands,
  window_replies,
  count
};

// The way back to a sender, which needs no address. Only the types that get answers have one.
struct ReturnPath {
  ucp_ep* endpoint;

  // In place of the endpoint where deaths are tolerated, since UCX destroys those that it has made
  // itself as soon as they break.
  ProcessId process = -1;
};

struct ActiveMessage {
  AmType type;
  ReturnPath sender;
  std::string payload;
};

class AmHandler {
 public:
  // Runs inside UCX, in order with the sender's tag messages. False if that has dealt with it.
  virtual bool preview(ActiveMessage& /*message*/) { return true; }
  // Runs outside UCX, so it may send; but it must not wait.
  virtual void handle(ActiveMessage& message) = 0;

 protected:
  ~AmHandler() = default;
};

// All that a protocol needs of the network.
class AmPort {
 public:
  virtual void set_handler(AmType type, AmHandler* handler) = 0;
  virtual void send(ProcessId to, AmType type, std::string_view payload) = 0;
  virtual void send(ReturnPath to, AmType type, std::string_view payload) = 0;

 protected:
  ~AmPort() = default;
};

}  // namespace tagline
