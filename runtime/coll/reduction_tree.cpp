#include "runtime/coll/reduction_tree.hpp"

#include <algorithm>

#include "runtime/coll/scratch.hpp"

namespace tagline::coll {
namespace {

// The partial results of a piece stay in the first-level cache.
constexpr std::int64_t piece_bytes = 4096;

struct Combiner {
  // Gives where the result of a run of leaves lies: `into`, or the operand if there is only one.
  // Nothing is written to `into` before the last operand of the run is read.
  const void* combine(int first_leaf, int leaves, void* into, int depth) const {
    const void* left = nullptr;
    const void* right = nullptr;
    if (leaves == 1) {
      const int rank = tree.first_rank_of(first_leaf);
      left = displaced(operand(rank), offset);
      if (!tree.is_shared(first_leaf)) return left;
      right = displaced(operand(rank + 1), offset);
    } else {
      left = combine(first_leaf, leaves / 2, partials.slice(depth * count, count).base, depth + 1);
      right = combine(first_leaf + leaves / 2, leaves / 2, into, depth + 1);
    }
    reducer.combine(left, right, into, count);
    return into;
  }

  const ReductionTree& tree;
  FunctionRef<const void*(int)> operand;
  const Reducer& reducer;
  const Scratch& partials;
  std::int64_t offset;
  std::int64_t count;
};

}  // namespace

void combine_ranks(int ranks, FunctionRef<const void*(int)> operand, const Buffer& result,
                   const Reducer& reducer) {
  if (result.bytes() == 0) return;
  if (ranks == 2) return reducer.combine(operand(0), operand(1), result.base, result.count);
  if (ranks == 1) {
    const Buffer only{const_cast<void*>(operand(0)), result.count, result.type};
    if (only.base != result.base) copy(only, result);
    return;
  }
  const ReductionTree tree(ranks);
  const std::int64_t step =
      std::clamp<std::int64_t>(piece_bytes / result.type->size(), 1, result.count);
  const Scratch partials(step * std::countr_zero<unsigned>(tree.leaves()), *result.type);
  for (std::int64_t first = 0; first < result.count; first += step) {
    const Buffer into = result.slice(first, std::min(step, result.count - first));
    const Combiner combiner{tree,      operand, reducer, partials, first * result.type->extent(),
                            into.count};
    combiner.combine(0, tree.leaves(), into.base, 0);
  }
}

}  // namespace tagline::coll
