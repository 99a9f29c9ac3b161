// Giving the ranks of a host one segment of shared memory.
#pragma once

#include "runtime/coll/exchange.hpp"
#include "runtime/transport/shm/shared_segment.hpp"

namespace tagline::coll {

// Collective over the exchange. `sharers` are the ranks, ascending, with which this one is to
// share; if empty, they are all of the exchange's. The first of them creates the segment, of
// `bytes`. `segment` stays null on all ranks unless every one was willing and succeeded, and also
// on a rank that has nobody to share with.
Task share_segment(Exchange& x, std::span<const int> sharers, std::size_t bytes, bool is_willing,
                   Ref<SharedSegment>& segment);

}  // namespace tagline::coll
