// Receives, and the probes that look at a message first.
#pragma once

#include <optional>

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

// The status is filled in even if this throws for a message that is too long.
void receive(Comm& comm, const Incoming& message, Status& status);
// A request that has not been started.
Ref<Request> make_receive(Comm& comm, const Incoming& message);
Ref<Request> start_receive(Comm& comm, const Incoming& message);

// A message that a matched probe took out of the queue, so that no other receive can get it.
class Message final : public Object, public Pooled {
 public:
  Message(Comm& from, Arrival claimed) : comm(&from), arrival(claimed) {}

  const Ref<Comm> comm;
  const Arrival arrival;
};

enum class Probing : std::uint8_t { blocking, nonblocking };

// A source here is never null_process. These give nothing only when nonblocking.
std::optional<Status> probe(Comm& comm, int source, int tag, Probing probing);
Ref<Message> claim(Comm& comm, int source, int tag, Probing probing);

inline Status status_of(const Comm& comm, const Arrival& arrival) {
  return {comm.source_of(arrival.envelope), arrival.envelope.tag(), arrival.bytes};
}

// `taken` is called once the message is no longer the program's to receive.
void receive(Message& message, const Buffer& room, Status& status, FunctionRef<void()> taken);
Ref<Request> start_receive(Message& message, const Buffer& room);

}  // namespace tagline::p2p
