// A barrier or a short reduction among the many ranks of a host. One rank of each group combines
// its members' operands, and brings that to the next tier. The result comes back the same way. So a
// rank reads from a few others, most of which are near, and not from all.
#include <array>

#include "runtime/coll/on_host.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/segment.hpp"

namespace tagline::coll::on_host {
namespace {

struct Members {
  int count = 0;
  std::array<int, 16> ranks;
};

// Of this rank's group in a tier, each of which stands for `below` leaves, or for itself.
Members members_of(const ReductionTree& tree, int first_leaf, int leaves, int below, int root) {
  Members members;
  const int end = first_leaf + leaves;
  if (below == 0) {
    for (int rank = tree.first_rank_of(first_leaf); rank < tree.first_rank_of(end); ++rank)
      members.ranks[members.count++] = rank;
  } else {
    for (int leaf = first_leaf; leaf < end; leaf += below)
      members.ranks[members.count++] = tree.holder_of(leaf, below, root);
  }
  return members;
}

void combine_members(const Exchange& x, const Segment::Call& call, const Members& members,
                     const Buffer& own, const Buffer& sum, const Reducer& reducer) {
  const bool is_packed = own.type->is_dense() && own.type->true_lower_bound() == 0;
  const Scratch room(is_packed ? 0 : own.count * members.count, *own.type);
  const auto place = [&](int i) { return room.slice(i * own.count, own.count); };
  for (int i = 0; i < members.count && !is_packed; ++i) {
    if (members.ranks[i] != x.rank())
      unpack(place(i), 0, call.area(members.ranks[i], 0), own.bytes());
  }
  const auto operand = [&](int i) -> const void* {
    if (members.ranks[i] == x.rank()) return own.base;
    return is_packed ? call.area(members.ranks[i], 0) : place(i).base;
  };
  combine_ranks(members.count, operand, sum, reducer);
}

}  // namespace

// A rank announces the call once it has heard from all below it, and counts a step as combined once
// the result has replaced its operand.
Task reduce_in_tiers(Exchange& x, Segment& segment, Buffer mine, Buffer result, Reducer reducer,
                     int root) {
  const ReductionTree tree(x.size());
  const std::int64_t bytes = mine.bytes();
  const bool wants_result = root == no_root || root == x.rank();
  const Scratch room(wants_result ? 0 : mine.count, *mine.type);
  const Buffer sum = wants_result ? result : room.buffer();
  Segment::Call call(x, segment, bytes);
  call.expect_length(bytes);
  call.need_area(0);
  co_await call.met();

  Buffer partial = mine;
  int parent = x.rank();
  int below = 0;
  for (const int leaves : segment.tiers) {
    const int first_leaf = tree.leaf_of(x.rank()) & -leaves;
    parent = tree.holder_of(first_leaf, leaves, root);
    if (parent != x.rank()) break;
    const Members members = members_of(tree, first_leaf, leaves, below, root);
    for (int i = 0; i < members.count; ++i) call.prefetch(members.ranks[i]);
    for (int i = 0; i < members.count; ++i) {
      call.need_announced(members.ranks[i]);
      co_await call.met();
      call.agrees_with(members.ranks[i]);
    }
    if (bytes > 0 && !x.has_failed()) combine_members(x, call, members, partial, sum, reducer);
    partial = sum;
    below = leaves;
  }
  const bool is_top = parent == x.rank();
  if (!x.has_failed()) pack(partial, 0, call.area(x.rank(), 0), bytes);
  call.announce(bytes, 0);
  if (root != no_root) co_return;

  if (!is_top) {
    call.need_announced(parent);
    co_await call.met();
    if (call.agrees_with(parent)) call.need_combined(parent, 0);
    co_await call.met();
    if (call.agrees_with(parent)) unpack(result, 0, call.area(parent, 0), bytes);
  }
  if (!x.has_failed()) call.all_have_announced();
  if (below == 0) co_return;
  if (x.has_failed()) call.announce(bytes, 0);
  if (!x.has_failed() && !is_top) pack(result, 0, call.area(x.rank(), 0), bytes);
  call.has_combined(0);
}

}  // namespace tagline::coll::on_host
