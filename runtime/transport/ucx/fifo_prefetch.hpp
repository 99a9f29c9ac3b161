// The slots of a FIFO lie too far apart for a processor's own prefetcher, so each message would
// cost its sender a cache miss, for which UCX's atomic operation in the next send has to wait.
//
// The receiver does not prefetch. Between cores that share a cache it is seldom far behind, and
// would take the lines that the sender is about to write.
#pragma once

#include "runtime/transport/ucx/fifo.hpp"

namespace tagline {

// From now on a short send takes the cache lines of a later slot, if it is the FIFO's only sender.
void prefetch_for_senders(uct_iface* interface);

}  // namespace tagline
