// Owns the parts of the transport, and drives them. None of them waits for a message.
#pragma once

#include "runtime/transport/active_messages.hpp"
#include "runtime/transport/receiver.hpp"
#include "runtime/transport/sender.hpp"

namespace tagline {

class Transport {
 public:
  Transport(Bootstrap& bootstrap, const Settings& settings, Intranode intranode);
  ~Transport();

  // True if anything happened.
  bool poll() noexcept;
  // The caller found nothing of what it wants, so no sender may be held back any longer.
  void release_senders() {
    if (receiver.backlog().has_waiting_senders()) receiver.backlog().grant();
  }
  // True if the worker's descriptor will turn readable at the next event. It is false while a
  // peer's FIFO is full or a channel is in use, too, since neither causes events.
  bool arm();
  // Whether something is yet to happen that needs no call by any program, such as a held-back send.
  bool has_work_besides(const Pending& pending) const;

  // In between, no thread runs for UCX, and nothing else may be called.
  void rest() noexcept;
  void resume();
  // An endpoint keeps its peer's shared memory in being, and a host has only so many segments.
  void close_endpoints_of_exited();

  Directory& directory() { return endpoints.directory(); }

  Activity activity;
  Worker worker;
  Endpoints endpoints;
  ActiveMessages active_messages;
  Sender sender;
  Receiver receiver;

 private:
  bool is_streaming() const { return receiver.is_streaming() || sender.is_streaming(); }
  bool poll_slowly() noexcept;
};

}  // namespace tagline
