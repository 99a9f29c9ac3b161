// Receives, and the probes that look at a message first.
#pragma once

#include <optional>

#include "runtime/p2p/blocking.hpp"
#include "runtime/p2p/receive_request.hpp"

namespace tagline::p2p {

// The status is filled in even if this throws for a message that is too long.
inline void receive(Comm& comm, const Incoming& message, Status& status) {
  if (message.source == null_process) {
    status = null_process_status;
    return comm.require_unrevoked();
  }
  BlockingReceive transfer(comm, message.source, message.tag);
  post_receive(comm, message.source, message.tag, message.room, transfer);
  transfer.finish(status);
}

// A request that has not been started.
Ref<Request> make_receive(Comm& comm, const Incoming& message);
inline Ref<Request> start_receive(Comm& comm, const Incoming& message) {
  auto request = make<ReceiveRequest>(comm, message.source, message.tag);
  request->receive_into(message.room);
  return request;
}

// A message that a matched probe took out of the queue, so that no other receive can get it.
class Message final : public Object, public Pooled {
 public:
  Message(Comm& from, Arrival claimed) : comm(&from), arrival(claimed) {}

  const Ref<Comm> comm;
  const Arrival arrival;
};

enum class Probing : std::uint8_t { blocking, nonblocking };

template <Arrival (Receiver::*look)(Pattern)>
Arrival find_message(Comm& comm, int source, int tag, Probing probing) {
  const Pattern pattern = comm.pattern_from(source, tag);
  Receiver& receiver = comm.transport().receiver;
  Arrival arrival;
  // Field by field: copied whole, the result would be loaded before its parts had been stored.
  const auto found = [&] {
    if (rarely(comm.damage()) && comm.end_of_all()) return true;
    const auto [handle, envelope, bytes] = (receiver.*look)(pattern);
    arrival.handle = handle;
    arrival.envelope = envelope;
    arrival.bytes = bytes;
    return handle != nullptr || (rarely(comm.damage()) && failure::loss_with(comm, source));
  };
  if (probing == Probing::nonblocking) {
    comm.progress().test_arrival(found);
  } else {
    const DescribedBy what(
        [&](Needs& needs) { needs.items.push_back(need_of_receive(comm, source, tag)); });
    comm.progress().wait(what, found);
  }
  if (rarely(comm.damage()) && !arrival) {
    if (const auto loss = failure::loss_with(comm, source)) loss->raise();
  }
  return arrival;
}

inline Status status_of(const Comm& comm, const Arrival& arrival) {
  return {comm.source_of(arrival.envelope), arrival.envelope.tag(), arrival.bytes};
}

// A source here is never null_process. These give nothing only when nonblocking.
inline std::optional<Status> probe(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find_message<&Receiver::peek>(comm, source, tag, probing);
  if (!arrival) return std::nullopt;
  return status_of(comm, arrival);
}

inline Ref<Message> claim(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find_message<&Receiver::claim>(comm, source, tag, probing);
  return arrival ? make<Message>(comm, arrival) : nullptr;
}

// `taken` is called once the message is no longer the program's to receive, and may destroy it. The
// caller keeps the communicator alive.
template <class Taken>
void receive(Message& message, const Buffer& room, Status& status, const Taken& taken) {
  Comm& comm = *message.comm;
  const Status probed = status_of(comm, message.arrival);
  BlockingReceive transfer(comm, probed.source, probed.tag);
  failure::receive(comm, message.arrival, room, transfer);
  taken();
  transfer.finish(status);
}
Ref<Request> start_receive(Message& message, const Buffer& room);

}  // namespace tagline::p2p
