// Before 1.19, UCX tests for room in a peer's ring in 32 bits, against the tail as the sender last
// saw it. A sender that has been silent while 2^31 messages of others went through the ring takes
// it to be empty, and overwrites unread ones.
#pragma once

namespace tagline {

// From now on, each send first moves a tail that old closer to the head. It is still far behind the
// real one, so UCX then reads that afresh.
void work_around_fifo_wrap();

}  // namespace tagline
