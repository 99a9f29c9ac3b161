// The collectives over messages alone, in one level, among the ranks of an Exchange or its Team.
// Arguments are taken by value, because the call may return before the task ends.
#pragma once

#include "runtime/coll/collectives.hpp"

namespace tagline::coll::messages {

// A message under way takes memory, so a rank with many posts them in rounds of this many.
inline constexpr int most_posted = 256;

Task barrier(Exchange& x);
Task broadcast(Exchange& x, Buffer data, int root);
Task gather(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter(Exchange& x, Blocks all, Buffer mine, int root);
Task allgather(Exchange& x, Buffer mine, Blocks all);
// Of equal blocks.
Task alltoall(Exchange& x, Blocks out, Blocks in);
Task alltoallv(Exchange& x, Blocks out, Blocks in);
// Where `result` is `mine`, any rank may work in it.
Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root);
Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer);
// It may work in the vector if that is in place, or `is_spare`.
Task reduce_scatter(Exchange& x, Blocks mine, Buffer result, Reducer reducer,
                    bool is_spare = false);
Task scan(Exchange& x, Buffer mine, Buffer result, Reducer reducer, bool is_exclusive);

// Single algorithms that others are built from.
Task gather_directly(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter_directly(Exchange& x, Blocks all, Buffer mine, int root);
// This rank's block is already in `all`.
Task allgather_by_ring(Exchange& x, Blocks all);
// The ranks with which blocks are traded, if not all. Both sides must know.
struct Partners {
  FunctionRef<bool(int)> sends_to;
  FunctionRef<bool(int)> hears_from;
};
Task alltoall_pairwise(Exchange& x, Blocks out, Blocks in, const Partners* partners = nullptr);
Task gather_in_bundles(Exchange& x, Buffer mine, Blocks all, int root);
Task scatter_in_bundles(Exchange& x, Blocks all, Buffer mine, int root);
// Among two ranks or more. With no_root, it is an allreduce.
Task reduce_by_halving(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root);
Task reduce_scatter_by_halving(Exchange& x, Blocks mine, Buffer result, Reducer reducer,
                               bool is_spare);
// Whether the ranks' operands for some block come to much more than the whole vector.
bool is_lopsided(const Exchange& x, const Blocks& mine);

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
