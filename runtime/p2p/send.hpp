// Standard and synchronous sends. A ready send is a standard one, which the standard allows.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

namespace detail {

// A copy made field by field on the slow way, which lets the original stay in registers.
inline Outgoing spill(const Outgoing& message) {
  return {
      {message.data.base, message.data.count, message.data.type}, message.destination, message.tag};
}

void send_slowly(Comm& comm, const Outgoing& message, Delivery delivery);
void finish_send(Comm& comm, int destination, int tag, UnfinishedSend send);
Ref<Request> adopt_send(Comm& comm, int destination, int tag, UnfinishedSend send);

inline bool can_send_now(const Comm& comm, const Outgoing& message, Delivery delivery) {
  return delivery == Delivery::standard && usually(message.destination != null_process) &&
         message.data.is_contiguous() &&
         comm.transport().can_send_now(comm.peers().process(message.destination),
                                       message.data.bytes());
}

inline UnfinishedSend send_now(const Comm& comm, const Outgoing& message) {
  return comm.transport().send_now(comm.peers().process(message.destination),
                                   comm.envelope_to(message.destination, message.tag),
                                   message.data.start(), message.data.bytes());
}

}  // namespace detail

// A request that has not been started.
Ref<Request> make_send(Comm& comm, const Outgoing& message, Delivery delivery);

inline void send(Comm& comm, const Outgoing& message, Delivery delivery) {
  if (!detail::can_send_now(comm, message, delivery)) [[unlikely]] {
    detail::send_slowly(comm, detail::spill(message), delivery);
  } else if (const UnfinishedSend unfinished = detail::send_now(comm, message)) {
    detail::finish_send(comm, message.destination, message.tag, unfinished);
  }
}

// Null if the send is already complete.
inline Ref<Request> start_send(Comm& comm, const Outgoing& message, Delivery delivery) {
  if (!detail::can_send_now(comm, message, delivery)) [[unlikely]] {
    Ref<Request> request = make_send(comm, detail::spill(message), delivery);
    request->start();
    return request;
  }
  const UnfinishedSend unfinished = detail::send_now(comm, message);
  if (usually(!unfinished)) return nullptr;
  return detail::adopt_send(comm, message.destination, message.tag, unfinished);
}

}  // namespace tagline::p2p
