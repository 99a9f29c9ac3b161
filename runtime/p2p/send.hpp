// Standard and synchronous sends. A ready send is a standard one, which the standard allows.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

namespace detail {

void send_slowly(Comm& comm, const Outgoing& message, Delivery delivery);
void finish_send(Comm& comm, const Outgoing& message, UnfinishedSend send);
Ref<Request> adopt_send(Comm& comm, const Outgoing& message, UnfinishedSend send);

inline bool can_send_now(const Comm& comm, const Outgoing& message, Delivery delivery) {
  return delivery == Delivery::standard && message.destination != null_process &&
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
    detail::send_slowly(comm, message, delivery);
  } else if (const UnfinishedSend unfinished = detail::send_now(comm, message)) {
    detail::finish_send(comm, message, unfinished);
  }
}

// Null if the send is already complete.
inline Ref<Request> start_send(Comm& comm, const Outgoing& message, Delivery delivery) {
  if (!detail::can_send_now(comm, message, delivery)) [[unlikely]] {
    Ref<Request> request = make_send(comm, message, delivery);
    request->start();
    return request;
  }
  const UnfinishedSend unfinished = detail::send_now(comm, message);
  return unfinished ? detail::adopt_send(comm, message, unfinished) : nullptr;
}

}  // namespace tagline::p2p
