// The collectives among ranks of one host: through their segment, or by messages if it is null.
#pragma once

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {
class Segment;
}

namespace tagline::coll::on_host {

Task barrier(Exchange& x, Segment* segment);
Task broadcast(Exchange& x, Segment* segment, Buffer data, int root);
Task allgather(Exchange& x, Segment* segment, Buffer mine, const Blocks& all);
Task alltoall(Exchange& x, Segment* segment, const Blocks& out, const Blocks& in);
// With no_root, it is an allreduce.
Task reduce(Exchange& x, Segment* segment, Buffer mine, Buffer result, const Reducer& reducer,
            int root);

}  // namespace tagline::coll::on_host
