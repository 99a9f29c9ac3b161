// A send and a receive in one call.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

// With `replace`, both halves name one buffer, and a copy of it is sent.
enum class Buffers : std::uint8_t { separate, replace };

void send_receive(Comm& comm, Outgoing out, Delivery delivery, const Incoming& in, Buffers buffers,
                  Status& status);
Ref<Request> start_send_receive(Comm& comm, const Outgoing& out, Delivery delivery,
                                const Incoming& in, Buffers buffers);

}  // namespace tagline::p2p
