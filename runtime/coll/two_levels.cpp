#include "runtime/coll/two_levels.hpp"

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll::two_levels {
namespace {

Task broadcast_here(Exchange& x, const Levels& levels, Buffer data, int place) {
  const auto team = levels.here(x);
  co_await on_host::broadcast(x, levels.segment, data, place);
}

Task reduce_here(Exchange& x, const Levels& levels, Buffer mine, Buffer result, Reducer reducer) {
  const auto team = levels.here(x);
  co_await on_host::reduce(x, levels.segment, mine, result, reducer, 0);
}

Task deliver_here(Exchange& x, const Levels& levels, Blocks out, Blocks in, bool is_personal) {
  const auto team = levels.here(x);
  co_await on_host::deliver(x, levels.segment, out, in, is_personal, 0);
}

}  // namespace

Task barrier(Exchange& x, Levels levels) {
  {
    const auto team = levels.here(x);
    co_await on_host::barrier(x, levels.segment);
  }
  if (levels.is_leader()) {
    const auto team = levels.leaders(x);
    co_await messages::barrier(x);
  }
  std::byte go{};
  co_await broadcast_here(x, levels, byte_buffer(&go, 1), 0);
}

// The root stands in for the leader of its host.
Task broadcast(Exchange& x, Levels levels, Buffer data, int root) {
  const Hosts& hosts = *levels.hosts;
  const int roots_host = hosts.host_of(root);
  const int speaker = levels.host == roots_host ? hosts.place_of(root) : 0;
  if (levels.place == speaker) {
    const TeamMembers speakers{&hosts.leaders(), 0, hosts.count(), 0, roots_host, root};
    const Exchange::Team team(x, speakers, levels.host);
    co_await messages::broadcast(x, data, roots_host);
  }
  co_await broadcast_here(x, levels, data, speaker);
}

// The blocks travel packed, host after host.
Task allgather(Exchange& x, Levels levels, Buffer mine, Blocks all) {
  const Hosts& hosts = *levels.hosts;
  const RankList& ranks = hosts.ranks();
  std::vector<std::int64_t> offsets(all.are_equal() ? 0 : x.size() + 1);
  for (int i = 1; i < std::ssize(offsets); ++i)
    offsets[i] = offsets[i - 1] + all[ranks[i - 1]].bytes();
  const auto offset = [&](int i) { return all.are_equal() ? all.bytes(i) : offsets[i]; };
  const Scratch packed(offset(x.size()));
  const auto run = [&](int first, int end) {
    return packed.slice(offset(first), offset(end) - offset(first));
  };

  const int start = hosts.starts()[levels.host];
  const Blocks own = Blocks::repeating(mine);
  const Blocks of_ranks(levels.is_leader() ? hosts.size_of(levels.host) : 1,
                        [&](int place) { return run(start + place, start + place + 1); });
  co_await deliver_here(x, levels, own, of_ranks, false);
  if (levels.is_leader()) {
    const Blocks of_hosts(hosts.count(), [&](int host) {
      return run(hosts.starts()[host], hosts.starts()[host + 1]);
    });
    const auto team = levels.leaders(x);
    co_await messages::allgather(x, of_hosts[levels.host], of_hosts);
  }
  co_await broadcast_here(x, levels, packed.buffer(), 0);
  for (int i = 0; i < x.size() && !x.has_failed(); ++i) copy(run(i, i + 1), all[ranks[i]]);
}

Task reduce(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer, int root) {
  const int roots_host = levels.hosts->host_of(root);
  const int roots_leader = levels.hosts->leaders()[roots_host];
  const bool is_root = x.rank() == root;
  const bool has_room = is_root || is_in_place(mine, result);
  const Scratch room(levels.is_leader() && !has_room ? mine.count : 0, *mine.type);
  const Buffer sum = has_room ? result : room.buffer();
  co_await reduce_here(x, levels, mine, sum, reducer);
  if (levels.is_leader()) {
    const auto team = levels.leaders(x);
    co_await messages::reduce(x, sum, sum, reducer, roots_host);
  }
  if (root == roots_leader) co_return;
  if (x.rank() == roots_leader) x.relay(sum, root);
  if (is_root) x.expect(result, roots_leader);
  co_await x.finished();
}

Task allreduce(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer) {
  co_await reduce_here(x, levels, mine, result, reducer);
  if (levels.is_leader()) {
    const auto team = levels.leaders(x);
    co_await messages::allreduce(x, result, result, reducer);
  }
  co_await broadcast_here(x, levels, result, 0);
}

// A leader gets its host's sum, with the blocks in the order of the hosts, and then the whole sum
// of its own ranks' blocks, at the front of that.
Task reduce_scatter(Exchange& x, Levels levels, Blocks mine, Buffer result, Reducer reducer) {
  const Hosts& hosts = *levels.hosts;
  const Buffer whole = mine.joined(x.size());
  const bool is_reordered = !hosts.keep_rank_order();
  const Scratch room(levels.is_leader() || is_reordered ? whole.count : 0, *whole.type);
  std::int64_t used = 0;
  const auto next = [&](std::int64_t count) {
    return room.slice(std::exchange(used, used + count), count);
  };
  for (int i = 0; i < x.size() && is_reordered; ++i) {
    const Buffer block = mine[hosts.ranks()[i]];
    copy(block, next(block.count));
  }
  const Buffer operand = is_reordered ? room.buffer() : whole;
  co_await reduce_here(x, levels, operand, room.buffer(), reducer);

  const auto count_at = [&](int host, int place) { return mine[hosts.rank_at(host, place)].count; };
  Blocks of_ranks;
  if (levels.is_leader()) {
    used = 0;
    const Blocks of_hosts(hosts.count(), [&](int host) {
      std::int64_t count = 0;
      for (int place = 0; place < hosts.size_of(host); ++place) count += count_at(host, place);
      return next(count);
    });
    used = 0;
    of_ranks = Blocks(hosts.size_of(levels.host),
                      [&](int place) { return next(count_at(levels.host, place)); });
    const Buffer share = room.slice(0, used);
    const auto team = levels.leaders(x);
    co_await messages::reduce_scatter(x, of_hosts, share, reducer, /*is_spare=*/true);
  }
  const Blocks own = Blocks::repeating(result);
  co_await deliver_here(x, levels, of_ranks, own, true);
}

// After a scan within each host, its last rank has the host's sum. Those ranks scan the sums, and
// each tells the next host what came before it.
Task scan(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer) {
  const Hosts& hosts = *levels.hosts;
  const bool is_exclusive = x.kind() == Kind::exscan;
  const int last = hosts.size_of(levels.host) - 1;
  const bool speaks = levels.place == last;
  const Scratch room(speaks && is_exclusive ? mine.count : 0, *mine.type);
  const Buffer sum = is_exclusive ? room.buffer() : result;
  if (speaks && is_exclusive) copy(mine, sum);
  {
    const auto team = levels.here(x);
    co_await on_host::scan(x, levels.segment, mine, result, reducer);
  }
  const TeamMembers speakers{&hosts.starts(), 1, hosts.count(), -1};
  if (speaks) {
    if (is_exclusive && last > 0 && !x.has_failed()) reducer(result.base, sum.base, mine.count);
    const Exchange::Team team(x, speakers, levels.host);
    co_await messages::scan(x, sum, sum, reducer, false);
  }
  const Scratch before(levels.host > 0 ? mine.count : 0, *mine.type);
  if (speaks) {
    if (levels.host + 1 < hosts.count()) x.relay(sum, speakers[levels.host + 1]);
    if (levels.host > 0) x.expect(before.buffer(), speakers[levels.host - 1]);
    co_await x.finished();
  }
  if (levels.host == 0) co_return;
  co_await broadcast_here(x, levels, before.buffer(), last);
  if (x.has_failed()) co_return;
  if (is_exclusive && levels.place == 0) {
    copy(before.buffer(), result);
  } else if (is_exclusive || !speaks) {
    reducer(before.buffer().base, result.base, mine.count);
  }
}

}  // namespace tagline::coll::two_levels
