// The collectives among ranks of one host: through their segment, or by messages if it is null.
#pragma once

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {
class Segment;
}

namespace tagline::coll::on_host {

Task barrier(Exchange& x, Segment* segment);
Task broadcast(Exchange& x, Segment* segment, const Buffer& data, int root);
Task allgather(Exchange& x, Segment* segment, const Buffer& mine, const Blocks& all);
// Of equal blocks.
Task alltoall(Exchange& x, Segment* segment, const Blocks& out, const Blocks& in);
// Blocks of any lengths. If each reader has a personal one, it is a scatter, or with no_root an
// alltoall. Otherwise `out` repeats one block, and it is a gather or an allgather.
Task deliver(Exchange& x, Segment* segment, const Blocks& out, const Blocks& in, bool is_personal,
             int root);
// What deliver() writes for personal blocks begins with room for one of these for each rank.
struct Entry {
  std::int32_t offset;
  std::int32_t length;
};
// Like deliver() with no_root, for long blocks. Among more ranks, each one's part of a step would
// be short, and messages serve uneven blocks better.
inline constexpr int most_ranks_in_long_exchange = 16;
Task exchange_long(Exchange& x, Segment& segment, Blocks out, Blocks in, bool is_personal);
// With no_root, it is an allreduce.
Task reduce(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
            const Reducer& reducer, int root);
// The same in a segment that has tiers, for a vector of one step.
Task reduce_in_tiers(Exchange& x, Segment& segment, Buffer mine, Buffer result, Reducer reducer,
                     int root);
Task reduce_scatter(Exchange& x, Segment* segment, Blocks mine, Buffer result, Reducer reducer);
Task scan(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
          const Reducer& reducer);

}  // namespace tagline::coll::on_host
