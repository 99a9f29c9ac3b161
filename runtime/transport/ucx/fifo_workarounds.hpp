// Workarounds for UCX's shared-memory FIFO before version 1.19.
//
// A sender tests for room in 32 bits, against the tail as it last saw it. One that has been silent
// while 2^31 messages of others went through the FIFO takes it to be empty, and overwrites unread
// ones. So each send first moves a tail that old closer to the head. It is still far behind the
// real one, so UCX then reads that afresh.
//
// Debian builds UCX with assertions, and one of them reads the FIFO's head for each message. That
// takes the head's cache line from the sender, and doubles the latency. So it is shown a copy.
#pragma once

#include "runtime/transport/ucx/fifo.hpp"

namespace tagline {

// For a new interface to shared memory. `end` may be null.
void work_around_fifo(uct_iface* interface, const FifoReceivingEnd* end);

}  // namespace tagline
