// Reduce, allreduce and reduce-scatter.
#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::messages {
namespace {

// Reduces along the tree in log2(size) rounds. Towards a root, the rank farther from it hands its
// partial result over and drops out. With no_root, both ranks swap and go on (recursive doubling).
Task reduce_by_rounds(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const ReductionTree tree(x.size());
  const bool is_for_all = root == no_root;
  const int root_leaf = is_for_all ? -1 : tree.leaf_of(root);
  const auto holder_of = [&](int leaf) { return tree.holder_of(leaf, 1, root); };
  const int leaf = tree.leaf_of(x.rank());
  if (holder_of(leaf) != x.rank()) {
    x.relay(mine, holder_of(leaf));
    co_await x.finished();
    if (is_for_all) x.expect(result, holder_of(leaf));
    co_await x.finished();
    co_return;
  }

  const bool has_result = is_for_all || x.rank() == root || is_in_place(mine, result);
  const Scratch room(mine.count * (has_result ? 1 : 2), *mine.type);
  const Buffer theirs = room.slice(0, mine.count);
  const Buffer sum = has_result ? result : room.slice(mine.count, mine.count);
  Buffer partial = mine;
  // Round 0 is within a shared leaf.
  for (int step = tree.is_shared(leaf) ? 0 : 1; step < tree.leaves();
       step = std::max(2 * step, 1)) {
    const int partner = step == 0 ? x.rank() ^ 1 : holder_of(leaf ^ step);
    const bool drops_out = !is_for_all && ((leaf ^ root_leaf) & step) != 0;
    if (drops_out || (is_for_all && step > 0)) x.relay(partial, partner);
    if (!drops_out) x.expect(theirs, partner);
    co_await x.finished();
    if (drops_out) co_return;
    if (x.has_failed()) continue;
    const bool is_left = x.rank() < partner;
    reducer.combine(is_left ? partial.base : theirs.base, is_left ? theirs.base : partial.base,
                    sum.base, mine.count);
    partial = sum;
  }
  if (x.size() == 1) x.keep(mine, result);
  if (is_for_all && tree.is_shared(leaf)) x.relay(result, x.rank() ^ 1);
  co_await x.finished();
}

// Each rank gets its share of every rank's vector and reduces it in the order of the tree. So it
// sends, receives and combines the vector's length once, for any number of ranks.
Task reduce_scatter_pairwise(Exchange& x, Blocks mine, Buffer result, Reducer reducer) {
  const Buffer own = mine[x.rank()];
  const Scratch room(own.count * (x.size() - 1), *own.type);
  const auto share_from = [&](int rank) {
    if (rank == x.rank()) return own;
    return room.slice((rank < x.rank() ? rank : rank - 1) * own.count, own.count);
  };
  for (int step = 1; step < x.size(); ++step) x.expect(share_from(x.behind(step)), x.behind(step));
  for (int step = 1; step < x.size(); ++step) x.relay(mine[x.ahead(step)], x.ahead(step));
  co_await x.finished();
  if (x.has_failed()) co_return;
  const auto operand = [&](int rank) -> const void* { return share_from(rank).base; };
  // In place, the result goes to the front of the vector, which may overlap this rank's share.
  const bool may_overlap = result.base == mine[0].base;
  combine_ranks(x.size(), operand, may_overlap ? own : result, reducer);
  if (!may_overlap || own.base == result.base) co_return;
  const Scratch packed(own.bytes());
  copy(own, packed.buffer());
  copy(packed.buffer(), result);
}

// Fewer ranks are faster when all talk to each other at once: halving takes more rounds, and two
// more transfers of the vector unless their number is a power of two.
bool prefers_halving(const Exchange& x) { return x.size() >= few_ranks; }

Task check_lengths(Exchange& x) {
  std::byte dummy[length_check_bytes] = {};
  const Buffer data = byte_buffer(dummy, length_check_bytes);
  const Reducer reducer(predefined_op(PredefinedOp::bitwise_or), *data.type);
  co_await reduce_by_rounds(x, data, data, reducer, no_root);
}

Task allreduce_by_shares(Exchange& x, Buffer mine, Buffer result, Reducer reducer, Length length) {
  if (length == Length::long_if_agreed) {
    co_await check_lengths(x);
    if (x.has_failed()) co_return;
  }
  if (prefers_halving(x)) co_return co_await reduce_by_halving(x, mine, result, reducer, no_root);
  const Blocks operands = shares_of(mine, x.size());
  const Blocks results = shares_of(result, x.size());
  co_await reduce_scatter_pairwise(x, operands, results[x.rank()], reducer);
  co_await allgather_by_ring(x, results);
}

Task reduce_by_shares(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const bool is_root = x.rank() == root;
  const Blocks operands = shares_of(mine, x.size());
  const Blocks results = is_root ? shares_of(result, x.size()) : Blocks();
  const Scratch room(is_root ? 0 : operands[x.rank()].count, *mine.type);
  const Buffer share = is_root ? results[root] : room.buffer();
  co_await reduce_scatter_pairwise(x, operands, share, reducer);
  for (int step = 1; step < x.size() && is_root; ++step) {
    x.expect(results[x.ahead(step)], x.ahead(step));
  }
  if (!is_root) x.relay(share, root);
  co_await x.finished();
}

}  // namespace

Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const auto algorithm = !is_long(x, Choice::reduce, mine.bytes()) ? reduce_by_rounds
                         : prefers_halving(x)                      ? reduce_by_halving
                                                                   : reduce_by_shares;
  return algorithm(x, mine, result, reducer, root);
}

Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  const Length length = choose(x, Choice::allreduce, mine.bytes());
  if (length == Length::short_one) return reduce_by_rounds(x, mine, result, reducer, no_root);
  return allreduce_by_shares(x, mine, result, reducer, length);
}

// A short vector is reduced whole on every rank, which then picks its share.
Task reduce_scatter(Exchange& x, Blocks mine, Buffer result, Reducer reducer, bool is_spare) {
  const Length length = choose(x, Choice::allreduce, mine.bytes(x.size()));
  if (length == Length::short_one) {
    const Buffer whole = mine.joined(x.size());
    const Scratch sum(whole.count, *whole.type);
    co_await reduce_by_rounds(x, whole, sum.buffer(), reducer, no_root);
    if (!x.has_failed()) copy(sum.slice(mine.joined(x.rank()).count, result.count), result);
    co_return;
  }
  if (length == Length::long_if_agreed) co_await check_lengths(x);
  if (length == Length::long_if_agreed && x.has_failed()) co_return;
  if (prefers_halving(x) || is_lopsided(x, mine)) {
    co_await reduce_scatter_by_halving(x, mine, result, reducer, is_spare);
  } else {
    co_await reduce_scatter_pairwise(x, mine, result, reducer);
  }
}

bool is_lopsided(const Exchange& x, const Blocks& mine) {
  constexpr std::int64_t allowance = 2 << 20;
  const std::int64_t whole = mine.bytes(x.size());
  if (whole <= allowance / x.size()) return false;
  const std::int64_t most = (whole + allowance) / x.size();
  for (int rank = 0; rank < x.size(); ++rank) {
    if (mine[rank].bytes() > most) return true;
  }
  return false;
}

}  // namespace tagline::coll::messages
