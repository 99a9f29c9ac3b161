// Collectives on intercommunicators (section 6.2.2). Where data is combined or copied, that happens
// within a group, and only its rank 0 speaks to the other group.
#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/comm/group_wire.hpp"

namespace tagline::coll::inter {
namespace {

int remote_size(const Exchange& x) { return x.comm().peers().size(); }

Task broadcast_locally(Exchange& x, Buffer data) {
  const Exchange::Team local(x);
  co_await messages::broadcast(x, data, 0);
}

Task reduce_locally(Exchange& x, Buffer mine, Buffer sum, Reducer reducer) {
  const Exchange::Team local(x);
  co_await coll::reduce(x, mine, sum, reducer, 0);
}

// Rank 0 sends this group's result to `peer`, and takes the other group's if there is room for it.
Task reduce_and_send(Exchange& x, Buffer mine, Reducer reducer, int peer, const Buffer* room) {
  const Scratch sum(x.rank() == 0 ? mine.count : 0, *mine.type);
  co_await reduce_locally(x, mine, sum.buffer(), reducer);
  if (x.rank() != 0) co_return;
  x.relay(sum.buffer(), peer);
  if (room) x.expect(*room, peer);
  co_await x.finished();
}

// Whether the group that the root is not in is large.
bool has_many_members(const Exchange& x, int root) {
  return root != null_process && (root == this_root ? remote_size(x) : x.size()) > few_ranks;
}

Task gather_from_few(Exchange& x, Buffer mine, Blocks all, int root) {
  if (root >= 0) x.send(mine, root);
  for (int peer = 0; peer < remote_size(x) && root == this_root; ++peer) x.expect(all[peer], peer);
  co_await x.finished();
}

Task scatter_to_few(Exchange& x, Blocks all, Buffer mine, int root) {
  if (root >= 0) x.expect(mine, root);
  for (int peer = 0; peer < remote_size(x) && root == this_root; ++peer) x.send(all[peer], peer);
  co_await x.finished();
}

}  // namespace

Task barrier(Exchange& x) {
  {
    const Exchange::Team local(x);
    co_await messages::barrier(x);
  }
  if (x.rank() == 0) {
    x.send(nothing(), 0);
    x.receive(nothing(), 0);
    co_await x.finished();
  }
  std::byte go{};
  co_await broadcast_locally(x, byte_buffer(&go, 1));
}

Task broadcast(Exchange& x, Buffer data, int root) {
  if (root == this_root) x.send(data, 0);
  if (root >= 0 && x.rank() == 0) x.expect(data, root);
  co_await x.finished();
  if (root >= 0) co_await broadcast_locally(x, data);
}

Task gather(Exchange& x, Buffer mine, Blocks all, int root) {
  const auto algorithm = has_many_members(x, root) ? messages::gather_in_bundles : gather_from_few;
  return algorithm(x, mine, std::move(all), root);
}

Task scatter(Exchange& x, Blocks all, Buffer mine, int root) {
  const auto algorithm = has_many_members(x, root) ? messages::scatter_in_bundles : scatter_to_few;
  return algorithm(x, std::move(all), mine, root);
}

// Each group's rank 0 in turn gathers the other group's blocks.
Task allgather(Exchange& x, Buffer mine, Blocks all) {
  const Comm& comm = x.comm();
  const Scratch packed(all.bytes(remote_size(x)));
  std::int64_t offset = 0;
  const auto next = [&](int peer) {
    return packed.slice(std::exchange(offset, offset + all[peer].bytes()), all[peer].bytes());
  };
  const Blocks places = x.rank() == 0 ? Blocks(remote_size(x), next) : Blocks();
  const bool gives_first = !is_second_group(comm);
  if (gives_first) co_await inter::gather(x, mine, places, 0);
  if (x.rank() == 0) co_await inter::gather(x, mine, places, this_root);
  if (!gives_first) co_await inter::gather(x, mine, places, 0);
  co_await broadcast_locally(x, packed.buffer());
  if (x.has_failed()) co_return;
  offset = 0;
  for (int peer = 0; peer < remote_size(x); ++peer) copy(next(peer), all[peer]);
}

// In step k a rank sends k ranks ahead, around a ring as large as the larger group.
Task alltoall(Exchange& x, Blocks out, Blocks in) {
  const std::int64_t ring = std::max(x.size(), remote_size(x));
  for (int step = 0; step < ring; ++step) {
    const auto from = static_cast<int>((x.rank() + ring - step) % ring);
    const auto to = static_cast<int>((x.rank() + std::int64_t{step}) % ring);
    if (from < remote_size(x)) x.expect(in[from], from);
    if (to < remote_size(x)) x.send(out[to], to);
    if ((step + 1) % messages::most_posted == 0) co_await x.finished();
  }
  co_await x.finished();
}

Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  if (root >= 0) co_await reduce_and_send(x, mine, reducer, root, nullptr);
  if (root == this_root) x.expect(result, 0);
  co_await x.finished();
}

Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  co_await reduce_and_send(x, mine, reducer, 0, &result);
  co_await broadcast_locally(x, result);
}

Task reduce_scatter(Exchange& x, Blocks mine, Buffer result, Reducer reducer) {
  const Buffer whole = mine.joined(x.size());
  const std::int64_t count = x.rank() == 0 ? whole.count : 0;
  const Scratch ours(count, *whole.type);
  co_await reduce_locally(x, whole, ours.buffer(), reducer);
  const Scratch theirs(count, *whole.type);
  Blocks shares;
  if (x.rank() == 0) {
    x.relay(ours.buffer(), 0);
    x.expect(theirs.buffer(), 0);
    co_await x.finished();
    std::int64_t first = 0;
    shares = Blocks(x.size(), [&](int rank) {
      return theirs.slice(std::exchange(first, first + mine[rank].count), mine[rank].count);
    });
  }
  const Exchange::Team local(x);
  co_await messages::scatter_in_bundles(x, shares, result, 0);
}

}  // namespace tagline::coll::inter
