// Long reductions by recursive halving (Rabenseifner's algorithm). In each round two ranks split
// what is left of the vector, and each combines one half. So a rank sends the vector's length about
// once, to log2(size) others. The rounds follow the ReductionTree, nearest partner first.
#include <array>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll::messages {
namespace {

// The vector has a segment for each leaf of the tree. One rank of each leaf takes part.
class Halving {
 public:
  // Gives the elements in the segments from the first to the second.
  using CountOf = FunctionRef<std::int64_t(int, int)>;

  Halving(Exchange& x, int root)
      : tree(x.size()), leaf(tree.leaf_of(x.rank())), x_(x), root_(root) {}

  int holder_of(int of_leaf) const { return tree.holder_of(of_leaf, 1, root_); }
  bool takes_part() const { return holder_of(leaf) == x_.rank(); }

  // Afterwards `held`, which is segment number `segment` of `sum`, is reduced.
  Task halve(Buffer mine, Buffer sum, Reducer reducer, CountOf count_of) {
    const std::int64_t front = count_of(0, tree.leaves() / 2);
    const Scratch room(tree.is_shared(leaf) ? mine.count
                       : leaf % 2 == 0      ? front
                                            : mine.count - front,
                       *mine.type);
    Buffer partial = mine;
    held = sum;
    const auto combine = [&](int partner) {
      const void* theirs = room.buffer().base;
      const bool is_left = x_.rank() < partner;
      if (!x_.has_failed() && held.count > 0) {
        reducer.combine(is_left ? partial.base : theirs, is_left ? theirs : partial.base, held.base,
                        held.count);
      }
      partial = held;
    };
    if (tree.is_shared(leaf)) {
      x_.expect(room.buffer(), x_.rank() ^ 1);
      co_await x_.finished();
      combine(x_.rank() ^ 1);
    }
    for (int segments = tree.leaves() / 2; segments > 0; segments /= 2, ++rounds_) {
      const int partner = holder_of(leaf ^ 1 << rounds_);
      const std::int64_t cut = count_of(segment, segment + segments);
      const bool keeps_front = x_.rank() < partner;
      const auto half = [&](const Buffer& whole, bool is_front) {
        return is_front ? whole.slice(0, cut) : whole.slice(cut, whole.count - cut);
      };
      x_.relay(half(partial, !keeps_front), partner);
      given_[rounds_] = half(held, !keeps_front);
      held = half(held, keeps_front);
      partial = half(partial, keeps_front);
      if (!keeps_front) segment += segments;
      x_.expect(room.slice(0, held.count), partner);
      co_await x_.finished();
      combine(partner);
    }
  }

  // The same rounds backwards bring the segments together: at the root, or with no_root everywhere.
  Task double_up() {
    while (rounds_-- > 0) {
      const int step = 1 << rounds_;
      const int partner = holder_of(leaf ^ step);
      const Buffer given = given_[rounds_];
      const bool drops_out = root_ != no_root && ((leaf ^ tree.leaf_of(root_)) & step) != 0;
      if (drops_out || root_ == no_root) x_.relay(held, partner);
      if (!drops_out) x_.expect(given, partner);
      co_await x_.finished();
      if (drops_out) co_return;
      held = {x_.rank() < partner ? held.base : given.base, held.count + given.count, held.type};
    }
  }

  const ReductionTree tree;
  const int leaf;
  int segment = 0;
  Buffer held{};

 private:
  Exchange& x_;
  int root_;
  int rounds_ = 0;
  std::array<Buffer, 31> given_;
};

// Leaf a ends up with segment b if leaf b does with segment a.
int with_bits_reversed(int leaf, int leaves) {
  int reversed = 0;
  for (int bit = 1; bit < leaves; bit *= 2) reversed = 2 * reversed + ((leaf & bit) != 0 ? 1 : 0);
  return reversed;
}

}  // namespace

Task reduce_by_halving(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  Halving halving(x, root);
  const bool is_for_all = root == no_root;
  if (!halving.takes_part()) {
    x.relay(mine, x.rank() ^ 1);
    co_await x.finished();
    if (is_for_all) x.expect(result, x.rank() ^ 1);
    co_await x.finished();
    co_return;
  }
  const bool has_room = is_for_all || x.rank() == root || is_in_place(mine, result);
  const Scratch room(has_room ? 0 : mine.count, *mine.type);
  const Buffer sum = has_room ? result : room.buffer();
  const auto count_of = [&](int first, int end) {
    return share_start(mine.count, halving.tree.leaves(), end) -
           share_start(mine.count, halving.tree.leaves(), first);
  };
  const Halving::CountOf counter(count_of);
  co_await halving.halve(mine, sum, reducer, counter);
  co_await halving.double_up();
  if (is_for_all && halving.tree.is_shared(halving.leaf)) x.relay(result, x.rank() ^ 1);
  co_await x.finished();
}

// A leaf's segment is the blocks of its ranks, which get them from whoever has reduced it.
Task reduce_scatter_by_halving(Exchange& x, Blocks mine, Buffer result, Reducer reducer,
                               bool is_spare) {
  Halving halving(x, no_root);
  const ReductionTree& tree = halving.tree;
  const Buffer whole = mine.joined(x.size());
  const bool overlaps = is_spare || (result.base == whole.base && result.count > 0);
  const Scratch room(halving.takes_part() && !overlaps ? whole.count : 0, *whole.type);
  if (halving.takes_part()) {
    const auto count_of = [&](int first, int end) {
      return mine.joined(tree.first_rank_of(first), tree.first_rank_of(end)).count;
    };
    const Halving::CountOf counter(count_of);
    const Buffer sum = overlaps ? whole : room.buffer();
    co_await halving.halve(whole, sum, reducer, counter);
  } else {
    x.relay(whole, x.rank() ^ 1);
    co_await x.finished();
  }

  const Scratch staged(overlaps ? result.count : 0, *result.type);
  const Buffer landing = overlaps ? staged.buffer() : result;
  const int source = halving.holder_of(with_bits_reversed(halving.leaf, tree.leaves()));
  if (source != x.rank()) x.expect(landing, source);
  std::int64_t first = 0;
  for (int rank = tree.first_rank_of(halving.segment);
       halving.takes_part() && rank < tree.first_rank_of(halving.segment + 1); ++rank) {
    const Buffer block = halving.held.slice(first, mine[rank].count);
    if (rank != x.rank()) x.relay(block, rank);
    if (rank == x.rank() && !x.has_failed()) x.keep(block, landing);
    first += block.count;
  }
  co_await x.finished();
  if (overlaps && !x.has_failed()) copy(landing, result);
}

}  // namespace tagline::coll::messages
