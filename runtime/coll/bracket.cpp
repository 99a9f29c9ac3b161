#include "runtime/coll/bracket.hpp"

#include <algorithm>

#include "runtime/coll/scratch.hpp"

namespace tagline::coll {
namespace {

// The partial results of a piece stay in the first-level cache.
constexpr std::int64_t piece_bytes = 4096;

struct Tournament {
  // Gives where the winner of a run of seats lies: `into`, or the operand if there is only one.
  // Nothing is written to `into` before the last operand of the run is read.
  const void* play(int first_seat, int seats, void* into, int depth) const {
    const void* left = nullptr;
    const void* right = nullptr;
    if (seats == 1) {
      const int rank = bracket.first_rank_of(first_seat);
      left = displaced(operand(rank), offset);
      if (!bracket.is_shared(first_seat)) return left;
      right = displaced(operand(rank + 1), offset);
    } else {
      left = play(first_seat, seats / 2, partials.slice(depth * count, count).base, depth + 1);
      right = play(first_seat + seats / 2, seats / 2, into, depth + 1);
    }
    reducer.combine(left, right, into, count);
    return into;
  }

  const Bracket& bracket;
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
  const Bracket bracket(ranks);
  const std::int64_t step =
      std::clamp<std::int64_t>(piece_bytes / result.type->size(), 1, result.count);
  const Scratch partials(step * std::countr_zero<unsigned>(bracket.seats()), *result.type);
  for (std::int64_t first = 0; first < result.count; first += step) {
    const Buffer into = result.slice(first, std::min(step, result.count - first));
    const Tournament tournament{
        bracket, operand, reducer, partials, first * result.type->extent(), into.count};
    tournament.play(0, bracket.seats(), into.base, 0);
  }
}

}  // namespace tagline::coll
