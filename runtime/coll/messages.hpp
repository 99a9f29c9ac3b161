// The collectives over messages alone, in one level, among the ranks of an Exchange or its Team.
// Arguments are taken by value, because the call may return before the task ends.
#pragma once

#include "runtime/coll/collectives.hpp"

namespace tagline::coll::messages {

Task barrier(Exchange& x);
Task broadcast(Exchange& x, Buffer data, int root);
Task gather(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter(Exchange& x, Blocks all, Buffer mine, int root);
Task allgather(Exchange& x, Buffer mine, Blocks all);
// Of equal blocks.
Task alltoall(Exchange& x, Blocks out, Blocks in);
Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root);
Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer);
Task reduce_scatter(Exchange& x, Blocks mine, Buffer result, Reducer reducer);
Task scan(Exchange& x, Buffer mine, Buffer result, Reducer reducer);

// Single algorithms that others are built from.
Task gather_directly(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter_directly(Exchange& x, Blocks all, Buffer mine, int root);
// This rank's block is already in `all`.
Task allgather_by_ring(Exchange& x, Blocks all);
Task alltoall_pairwise(Exchange& x, Blocks out, Blocks in);

}  // namespace tagline::coll::messages

namespace tagline::coll::inter {

Task barrier(Exchange& x);
Task broadcast(Exchange& x, Buffer data, int root);
Task gather(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter(Exchange& x, Blocks all, Buffer mine, int root);
Task allgather(Exchange& x, Buffer mine, Blocks all);
Task alltoall(Exchange& x, Blocks out, Blocks in);
Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root);
Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer);
Task reduce_scatter(Exchange& x, Blocks mine, Buffer result, Reducer reducer);

}  // namespace tagline::coll::inter
