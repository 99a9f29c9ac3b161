#include "runtime/coll/two_levels.hpp"

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"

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

// Rows of `width` bytes come to the leader from each rank of its host, or go back to them.
void collect_rows(Exchange& x, const Levels& levels, const Scratch& rows, std::int64_t width) {
  const auto team = levels.here(x);
  if (!levels.is_leader()) return x.relay(rows.slice(0, width), 0);
  for (int place = 1; place < x.size(); ++place) x.expect(rows.slice(place * width, width), place);
}

void return_rows(Exchange& x, const Levels& levels, const Scratch& rows, std::int64_t width) {
  const auto team = levels.here(x);
  if (!levels.is_leader()) return x.expect(rows.slice(0, width), 0);
  for (int place = 1; place < x.size(); ++place) x.relay(rows.slice(place * width, width), place);
}

// `rows` has a row for each rank here, with a block for each destination. Afterwards each row has
// a block from each source.
Task trade_rows(Exchange& x, const Levels& levels, const Scratch& rows, std::int64_t block) {
  const Hosts& hosts = *levels.hosts;
  const std::int64_t height = std::ssize(hosts.ranks_on(levels.host));
  const std::int64_t width = x.size() * block;
  const Scratch leaving(height * width);
  const Scratch arriving(height * width);
  const auto team = levels.leaders(x);
  for (int step = 0; step < x.size(); ++step) {
    const int host = x.ahead(step);
    const std::int64_t first = hosts.start_of(host) * block;
    const std::int64_t run = std::ssize(hosts.ranks_on(host)) * block;
    for (int row = 0; row < height; ++row) {
      copy(rows.slice(row * width + first, run), leaving.slice(first * height + row * run, run));
    }
    x.expect(arriving.slice(first * height, run * height), host);
    x.relay(leaving.slice(first * height, run * height), host);
  }
  co_await x.finished();
  for (std::int64_t column = 0; column < width; column += block) {
    for (int row = 0; row < height; ++row) {
      copy(arriving.slice(column * height + row * block, block),
           rows.slice(row * width + column, block));
    }
  }
}

// One message goes from each host to each other.
Task alltoall_through_leaders(Exchange& x, const Levels& levels, Blocks out, Blocks in) {
  const auto ranks = levels.hosts->ranks();
  const std::int64_t block = in[0].bytes();
  const std::int64_t width = x.size() * block;
  const Scratch rows(width *
                     (levels.is_leader() ? std::ssize(levels.hosts->ranks_on(levels.host)) : 1));
  for (int i = 0; i < x.size(); ++i) x.keep(out[ranks[i]], rows.slice(i * block, block));
  collect_rows(x, levels, rows, width);
  co_await x.finished();
  if (levels.is_leader()) co_await trade_rows(x, levels, rows, block);
  return_rows(x, levels, rows, width);
  co_await x.finished();
  for (int i = 0; i < x.size() && !x.has_failed(); ++i)
    copy(rows.slice(i * block, block), in[ranks[i]]);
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
    std::vector<int> speakers(hosts.leaders().begin(), hosts.leaders().end());
    speakers[roots_host] = root;
    const Exchange::Team team(x, speakers, levels.host);
    co_await messages::broadcast(x, data, roots_host);
  }
  co_await broadcast_here(x, levels, data, speaker);
}

// The blocks travel packed, host after host.
Task allgather(Exchange& x, Levels levels, Buffer mine, Blocks all) {
  const Hosts& hosts = *levels.hosts;
  const auto ranks = hosts.ranks();
  std::vector<std::int64_t> offsets(1);
  for (const int rank : ranks) offsets.push_back(offsets.back() + all[rank].bytes());
  const Scratch packed(offsets.back());
  const auto run = [&](int first, int end) {
    return packed.slice(offsets[first], offsets[end] - offsets[first]);
  };

  const int start = hosts.start_of(levels.host);
  if (levels.is_leader()) {
    x.keep(mine, run(start, start + 1));
    for (int i = start + 1; i < hosts.start_of(levels.host + 1); ++i)
      x.expect(run(i, i + 1), ranks[i]);
  } else {
    x.send(mine, ranks[start]);
  }
  co_await x.finished();
  if (levels.is_leader()) {
    const Blocks of_hosts(hosts.count(), [&](int host) {
      return run(hosts.start_of(host), hosts.start_of(host + 1));
    });
    const auto team = levels.leaders(x);
    co_await messages::allgather(x, of_hosts[levels.host], of_hosts);
  }
  co_await broadcast_here(x, levels, packed.buffer(), 0);
  for (int i = 0; i < x.size() && !x.has_failed(); ++i) copy(run(i, i + 1), all[ranks[i]]);
}

// Long blocks gain nothing from a detour, since each has to cross the network anyway.
Task alltoall(Exchange& x, Levels levels, Blocks out, Blocks in) {
  const Length length = choose(x, Choice::two_level_alltoall, in[0].bytes());
  if (length == Length::short_one) {
    co_await alltoall_through_leaders(x, levels, out, in);
    co_return;
  }
  if (length == Length::long_if_agreed) {
    std::vector<std::byte> dummy(length_check_bytes * x.size());
    const Blocks blocks(byte_buffer(dummy.data(), length_check_bytes));
    co_await alltoall_through_leaders(x, levels, blocks, blocks);
    if (x.has_failed()) co_return;
  }
  co_await messages::alltoall_pairwise(x, out, in);
}

Task reduce(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer, int root) {
  const int roots_host = levels.hosts->host_of(root);
  const int roots_leader = levels.hosts->leaders()[roots_host];
  const bool is_root = x.rank() == root;
  const Scratch room(levels.is_leader() && !is_root ? mine.count : 0, *mine.type);
  const Buffer sum = is_root ? result : room.buffer();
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

}  // namespace tagline::coll::two_levels
