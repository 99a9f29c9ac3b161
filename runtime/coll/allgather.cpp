#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::messages {
namespace {

// Bruck's algorithm: a rank holds a packed run of blocks that starts with its own, and doubles it
// each round with the run of the rank at its end.
Task allgather_by_doubling(Exchange& x, Blocks all) {
  const auto bytes_of_run = [&](int from, int blocks) {
    std::int64_t sum = 0;
    for (int step = from; step < from + blocks; ++step) sum += all[x.ahead(step)].bytes();
    return sum;
  };
  const Scratch run(all.bytes(x.size()));
  copy(all[x.rank()], run.buffer());
  for (int held = 1; held < x.size(); held *= 2) {
    const int blocks = std::min(held, x.size() - held);
    x.relay(run.slice(0, bytes_of_run(0, blocks)), x.behind(held));
    x.expect(run.slice(bytes_of_run(0, held), bytes_of_run(held, blocks)), x.ahead(held));
    co_await x.finished();
  }
  std::int64_t offset = all[x.rank()].bytes();
  for (int step = 1; step < x.size() && !x.has_failed(); ++step) {
    const Buffer block = all[x.ahead(step)];
    copy(run.slice(offset, block.bytes()), block);
    offset += block.bytes();
  }
}

Task check_lengths_then_ring(Exchange& x, Blocks all) {
  std::vector<std::byte> dummy(length_check_bytes * x.size());
  const Blocks blocks(byte_buffer(dummy.data(), length_check_bytes));
  co_await allgather_by_doubling(x, blocks);
  if (!x.has_failed()) co_await allgather_by_ring(x, all);
}

}  // namespace

// Each block travels once around the ring, and is never copied on the way.
Task allgather_by_ring(Exchange& x, Blocks all) {
  for (int step = 1; step < x.size(); ++step) {
    x.relay(all[x.behind(step - 1)], x.ahead(1));
    x.expect(all[x.behind(step)], x.behind(1));
    co_await x.finished();
  }
}

Task allgather(Exchange& x, Buffer mine, Blocks all) {
  x.keep(mine, all[x.rank()]);
  switch (choose(x, Choice::allgather, all.bytes(x.size()) / x.size())) {
    case Length::short_one: return allgather_by_doubling(x, std::move(all));
    case Length::long_one: return allgather_by_ring(x, std::move(all));
    default: return check_lengths_then_ring(x, std::move(all));
  }
}

}  // namespace tagline::coll::messages
