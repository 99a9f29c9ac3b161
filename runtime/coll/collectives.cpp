#include "runtime/coll/collectives.hpp"

#include "runtime/coll/messages.hpp"

namespace tagline::coll {

Task barrier(Exchange& x) {
  if (x.comm().is_inter()) return inter::barrier(x);
  return messages::barrier(x);
}

Task broadcast(Exchange& x, Buffer data, int root) {
  if (x.comm().is_inter()) return inter::broadcast(x, data, root);
  return messages::broadcast(x, data, root);
}

Task gather(Exchange& x, Buffer mine, const Blocks& all, int root) {
  if (x.comm().is_inter()) return inter::gather(x, mine, all, root);
  return messages::gather(x, mine, all, root);
}

Task gatherv(Exchange& x, Buffer mine, const Blocks& all, int root) {
  if (x.comm().is_inter()) return inter::gather(x, mine, all, root);
  return messages::gather_directly(x, mine, all, root);
}

Task scatter(Exchange& x, const Blocks& all, Buffer mine, int root) {
  if (x.comm().is_inter()) return inter::scatter(x, all, mine, root);
  return messages::scatter(x, all, mine, root);
}

Task scatterv(Exchange& x, const Blocks& all, Buffer mine, int root) {
  if (x.comm().is_inter()) return inter::scatter(x, all, mine, root);
  return messages::scatter_directly(x, all, mine, root);
}

Task allgather(Exchange& x, Buffer mine, const Blocks& all) {
  if (x.comm().is_inter()) return inter::allgather(x, mine, all);
  return messages::allgather(x, mine, all);
}

Task alltoall(Exchange& x, const Blocks& out, const Blocks& in) {
  if (x.comm().is_inter()) return inter::alltoall(x, out, in);
  return messages::alltoall(x, out, in);
}

Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  if (x.comm().is_inter()) return inter::reduce(x, mine, result, reducer, root);
  return messages::reduce(x, mine, result, reducer, root);
}

Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  if (x.comm().is_inter()) return inter::allreduce(x, mine, result, reducer);
  return messages::allreduce(x, mine, result, reducer);
}

Task reduce_scatter(Exchange& x, const Blocks& mine, Buffer result, Reducer reducer) {
  if (x.comm().is_inter()) return inter::reduce_scatter(x, mine, result, reducer);
  return messages::reduce_scatter(x, mine, result, reducer);
}

Task allgather(Exchange& x, Buffer all) {
  const Blocks blocks(all.slice(0, all.count / x.size()));
  return allgather(x, blocks[x.rank()], blocks);
}

}  // namespace tagline::coll
