#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/tree.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::coll::messages {
namespace {

// Scatter, then allgather around the ring: each rank sends the data about once, and the root twice.
// It cuts the packed form, which is the same whatever type a rank names.
Task scatter_and_allgather(Exchange& x, Buffer data, std::int64_t bytes, int root) {
  const bool fits = data.bytes() == bytes;
  const bool is_direct = fits && data.is_contiguous();
  const Scratch room(is_direct ? 0 : bytes);
  const Buffer packed = is_direct ? byte_buffer(data.start(), bytes) : room.buffer();
  if (x.rank() == root && !is_direct) copy(data, packed);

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
