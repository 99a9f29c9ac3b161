#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/tree.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::coll::messages {
namespace {

// Among more, the root would talk to too many, and the ring would take too many steps.
constexpr int most_ranks_in_ring = 8;

Task spread_by_ring(Exchange& x, Buffer packed, int root) {
  const Blocks shares = shares_of(packed, x.size());
  for (int step = 1; step < x.size() && x.rank() == root; ++step) {
    x.send(shares[x.ahead(step)], x.ahead(step));
  }
  if (x.rank() != root) x.receive(shares[x.rank()], root);
  co_await x.finished();
  for (int step = 1; step < x.size(); ++step) {
    if (x.ahead(1) != root) x.send(shares[x.behind(step - 1)], x.ahead(1));
    if (x.rank() != root) x.receive(shares[x.behind(step)], x.behind(1));
    co_await x.finished();
  }
}

// The shares, counted from the root, go down the tree. Then each rank doubles the run of them that
// starts with its own, as in Bruck's allgather.
Task spread_by_doubling(Exchange& x, Buffer packed, int root) {
  const Tree tree(x, root);
  // A run that passes the last share goes on with the first, in a second message.
  const auto move = [&](void (Exchange::*post)(const Buffer&, int), int rank, int shares,
                        int peer) {
    const auto start = [&](int share) { return share_start(packed.count, x.size(), share); };
    const int first = rank >= root ? rank - root : rank + (x.size() - root);
    const int ahead = std::min(shares, x.size() - first);
    (x.*post)(packed.slice(start(first), start(first + ahead) - start(first)), peer);
    if (ahead < shares) (x.*post)(packed.slice(0, start(shares - ahead)), peer);
  };
  if (!tree.is_root()) move(&Exchange::receive, x.rank(), tree.ranks(), tree.parent());
  co_await x.finished();
  tree.for_each_child(
      [&](int child, int, int ranks) { move(&Exchange::send, child, ranks, child); });
  co_await x.finished();
  for (int held = 1; held < x.size(); held *= 2) {
    const int shares = std::min(held, x.size() - held);
    if (x.behind(held) != root) move(&Exchange::send, x.rank(), shares, x.behind(held));
    if (!tree.is_root()) move(&Exchange::receive, x.ahead(held), shares, x.ahead(held));
    co_await x.finished();
  }
}

// Scatter, then allgather: each rank sends the data about once, and the root twice. It cuts the
// packed form, which is the same whatever type a rank names.
Task scatter_and_allgather(Exchange& x, Buffer data, std::int64_t bytes, int root) {
  const bool fits = data.bytes() == bytes;
  const bool is_direct = fits && data.is_contiguous();
  const Scratch room(is_direct ? 0 : bytes);
  const Buffer packed = is_direct ? byte_buffer(data.start(), bytes) : room.buffer();
  if (x.rank() == root && !is_direct) copy(data, packed);

  const auto spread = x.size() <= most_ranks_in_ring ? spread_by_ring : spread_by_doubling;
  co_await spread(x, packed, root);

  if (!fits) x.note_disagreement(bytes, data.bytes());
  if (fits && !is_direct && x.rank() != root) copy(packed, data);
}

// The root's length goes down the tree, so that all ranks cut the data alike.
Task announce_and_spread(Exchange& x, Buffer data, int root) {
  const Tree tree(x, root);
  std::int64_t bytes = data.bytes();
  const Buffer announcement = record_buffer(bytes);
  if (!tree.is_root()) x.receive(announcement, tree.parent());
  co_await x.finished();
  tree.for_each_child([&](int child, int, int) {
    x.send(nothing(), child);
    x.send(announcement, child);
  });
  co_await x.finished();
  if (bytes > 0) {
    co_await scatter_and_allgather(x, data, bytes, root);
  } else if (data.bytes() > 0) {
    x.note_disagreement(bytes, data.bytes());
  }
}

}  // namespace

// Short data goes down a binomial tree in log2(size) steps. The root alone chooses: for long data
// it sends an empty message first. So ranks that disagree on the length still run one algorithm.
Task broadcast(Exchange& x, Buffer data, int root) {
  const Tree tree(x, root);
  bool is_announced = false;
  if (tree.is_root()) {
    is_announced =
        !x.has_failed() && (data.bytes() == 0 || is_long(x, Choice::broadcast, data.bytes()));
  } else {
    x.receive(data, tree.parent());
    co_await x.finished();
    const std::int64_t length = x.received_length();
    is_announced = length == 0;
    if (!is_announced && length != data.bytes()) x.note_disagreement(length, data.bytes());
  }
  if (is_announced) {
    co_await announce_and_spread(x, data, root);
    co_return;
  }
  tree.for_each_child([&](int child, int, int) { x.relay(data, child); });
  co_await x.finished();
}

}  // namespace tagline::coll::messages
