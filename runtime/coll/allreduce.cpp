#include <bit>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll {

// Recursive doubling among a power of two of the ranks. The surplus, the even ones among the first
// ranks, hand their data to the next rank and get the result back. Operands keep rank order, so
// every rank computes the same bits.
Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reduce) {
  if (mine.base != result.base) copy(mine, result);
  const int players = static_cast<int>(std::bit_floor<unsigned>(x.size()));
  const int surplus = x.size() - players;
  const bool is_paired = x.rank() < 2 * surplus;
  if (is_paired && x.rank() % 2 == 0) {
    x.send(result, x.rank() + 1);
    co_await x.finished();
    x.receive(result, x.rank() + 1);
    co_await x.finished();
    co_return;
  }

  const Scratch scratch(result.count, *result.type);
  const Buffer& theirs = scratch.buffer();
  if (is_paired) {
    x.receive(theirs, x.rank() - 1);
    co_await x.finished();
    reduce(theirs.base, result.base, result.count);
  }
  const int seat = is_paired ? x.rank() / 2 : x.rank() - surplus;
  for (int step = 1; step < players; step *= 2) {
    const int other_seat = seat ^ step;
    const int partner = other_seat < surplus ? 2 * other_seat + 1 : other_seat + surplus;
    x.send(result, partner);
    x.receive(theirs, partner);
    co_await x.finished();
    if (partner < x.rank()) {
      reduce(theirs.base, result.base, result.count);
    } else {
      reduce.combine(result.base, theirs.base, result.base, result.count);
    }
  }
  if (is_paired) {
    x.send(result, x.rank() - 1);
    co_await x.finished();
  }
}

}  // namespace tagline::coll
