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

void combine_prefix(int rank, bool is_exclusive, FunctionRef<const void*(int)> operand,
                    const Buffer& result, const Reducer& reducer) {
  const int rounds = static_cast<int>(std::bit_width<unsigned>(rank));
  const Scratch partials(result.count * std::max(rounds - 1, 0), *result.type);
  // Gives where the result of `last` and the 2^round - 1 ranks before it lies: `into`, or the
  // operand if there is only one.
  const auto run = [&](const auto& self, int last, int round, void* into) -> const void* {
    if (round == 0) return operand(last);
    if (round == 1 && last == rank && is_exclusive) return operand(last - 1);
    const int half = 1 << (round - 1);
    if (last < half) return self(self, last, round - 1, into);
    void* spare = partials.slice((round - 2) * result.count, result.count).base;
    const void* left = self(self, last - half, round - 1, spare);
    reducer.combine(left, self(self, last, round - 1, into), into, result.count);
    return into;
  };
  const void* found = run(run, rank, rounds, result.base);
  if (found != result.base) copy({const_cast<void*>(found), result.count, result.type}, result);
}

}  // namespace tagline::coll
