// An alltoall of listed blocks among many ranks. Mostly few of them are long, and many are empty.
// So an alltoall of equal slots, which takes few messages, carries the short ones and says which
// are long, and only those go straight to their ranks.
#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/two_levels.hpp"

namespace tagline::coll {
namespace {

// A slot begins with its block's length, or with this.
constexpr std::byte is_too_long_for_slot{255};
// Of all a rank's slots. Their alltoall stages twice as much again.
constexpr std::int64_t most_slot_bytes = 1280 << 10;

// `levels` is null for one level.
Task alltoall_in_slots(Exchange& x, const Levels* levels, Blocks out, Blocks in) {
  const std::int64_t limit = std::clamp<std::int64_t>(most_slot_bytes / x.size() - 1, 0, 254);
  std::uint8_t longest = 0;
  for (int rank = 0; rank < x.size(); ++rank) {
    const std::int64_t bytes = rank == x.rank() ? 0 : out[rank].bytes();
    if (bytes <= limit) longest = std::max(longest, static_cast<std::uint8_t>(bytes));
  }
  const Buffer vote{&longest, 1, &predefined_type(Predefined::uint8)};
  const Reducer greatest(predefined_op(PredefinedOp::maximum), *vote.type);
  Task agreement = levels ? two_levels::allreduce(x, *levels, vote, vote, greatest)
                          : messages::allreduce(x, vote, vote, greatest);
  co_await agreement;

  const std::int64_t width = 1 + longest;
  std::vector<std::byte> slots(width * x.size());
  const auto is_long = [&](const Buffer& block) { return block.bytes() > longest; };
  for (int rank = 0; rank < x.size(); ++rank) {
    const Buffer block = out[rank];
    slots[rank * width] =
        is_long(block) ? is_too_long_for_slot : static_cast<std::byte>(block.bytes());
    if (!is_long(block)) pack(block, 0, &slots[rank * width] + 1, block.bytes());
  }
  const Blocks equal(byte_buffer(slots.data(), width));
  Task exchange =
      levels ? two_levels::alltoall(x, *levels, equal, equal) : messages::alltoall(x, equal, equal);
  co_await exchange;
  if (x.has_failed()) co_return;

  const auto sends_to = [&](int rank) { return is_long(out[rank]); };
  const auto hears_from = [&](int rank) { return slots[rank * width] == is_too_long_for_slot; };
  const messages::Partners partners{sends_to, hears_from};
  co_await messages::alltoall_pairwise(x, out, in, &partners);
  for (int rank = 0; rank < x.size(); ++rank) {
    if (rank == x.rank() || hears_from(rank)) continue;
    const auto length = static_cast<std::int64_t>(slots[rank * width]);
    length == in[rank].bytes() ? unpack(in[rank], 0, &slots[rank * width] + 1, length)
                               : x.note_disagreement(length, in[rank].bytes());
  }
}

}  // namespace

Task messages::alltoallv(Exchange& x, Blocks out, Blocks in) {
  if (x.size() <= few_ranks) return alltoall_pairwise(x, std::move(out), std::move(in));
  return alltoall_in_slots(x, nullptr, std::move(out), std::move(in));
}

Task two_levels::alltoallv(Exchange& x, Levels levels, Blocks out, Blocks in) {
  co_await alltoall_in_slots(x, &levels, out, in);
}

}  // namespace tagline::coll
