// Standard and synchronous sends. A ready send is a standard one, which the standard allows.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

namespace detail {

void finish_send(Comm& comm, int destination, int tag, Attach attach);
Ref<Request> adopt_send(Comm& comm, int destination, int tag, Attach attach);

}  // namespace detail

// `then` is a Transfer, or what Sender::send() takes in place of one.
template <class Then>
void post_send(const Comm& comm, const Outgoing& message, Delivery delivery, Then&& then) {
  if (rarely(comm.damage()) && comm.end_of_all()) {
    const auto lose = [](Transfer& transfer) { transfer.lose(Loss::revocation()); };
    if constexpr (std::is_invocable_v<Then, Attach>) {
      return then(lose);
    } else {
      return lose(then);
    }
  }
  comm.transport().sender.send(comm.peers().process(message.destination),
                               comm.envelope_to(message.destination, message.tag), message.data,
                               delivery, then);
}

// A request that has not been started.
Ref<Request> make_send(Comm& comm, const Outgoing& message, Delivery delivery);

inline void send(Comm& comm, const Outgoing& message, Delivery delivery) {
  if (rarely(message.destination == null_process) && !comm.end_of_all()) return;
  post_send(comm, message, delivery, [&](Attach attach) {
    detail::finish_send(comm, message.destination, message.tag, attach);
  });
}

// Null if the send is already complete.
inline Ref<Request> start_send(Comm& comm, const Outgoing& message, Delivery delivery) {
  Ref<Request> request;
  if (rarely(message.destination == null_process) && !comm.end_of_all()) return request;
  post_send(comm, message, delivery, [&](Attach attach) {
    request = detail::adopt_send(comm, message.destination, message.tag, attach);
  });
  return request;
}

}  // namespace tagline::p2p
