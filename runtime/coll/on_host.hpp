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
// With no_root, it is an allreduce.
Task reduce(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
            const Reducer& reducer, int root);
Task reduce_scatter(Exchange& x, Segment* segment, Blocks mine, Buffer result, Reducer reducer);
Task scan(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
          const Reducer& reducer);

}  // namespace tagline::coll::on_host
