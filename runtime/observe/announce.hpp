// How entry points tell the observers of sends and receives. See observer.hpp for the rest.
#pragma once

#include <cstdint>

#include "runtime/p2p/parts.hpp"

namespace tagline::observe {

enum class Form : std::uint8_t { blocking, nonblocking, persistent };

// A ready send is a standard one, and so is a `replaced` one, whose call receives into the same
// buffer. A receive is standard, partitioned, or of a message that a matched probe has claimed.
enum class Mode : std::uint8_t { standard, replaced, synchronous, buffered, partitioned, matched };

// They pass over a message to or from null_process. They take it by value, so that a caller which
// seldom comes here can keep its own in registers. A standard send is to use the delivery
// that it is given.
Delivery announce(Comm& comm, Form form, p2p::Outgoing message, Mode mode = Mode::standard);
void announce(Comm& comm, Form form, p2p::Incoming message, Mode mode = Mode::standard);

}  // namespace tagline::observe
