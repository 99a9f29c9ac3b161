// The collectives among ranks of one host: through their board, or by messages if it is null.
#pragma once

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {
class Board;
}

namespace tagline::coll::on_host {

Task barrier(Exchange& x, Board* board);
Task broadcast(Exchange& x, Board* board, Buffer data, int root);
Task allgather(Exchange& x, Board* board, Buffer mine, const Blocks& all);
Task alltoall(Exchange& x, Board* board, const Blocks& out, const Blocks& in);
// With no_root, it is an allreduce.
Task reduce(Exchange& x, Board* board, Buffer mine, Buffer result, const Reducer& reducer,
            int root);

}  // namespace tagline::coll::on_host
