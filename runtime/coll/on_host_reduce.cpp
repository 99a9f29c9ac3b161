// Reductions in a segment.
#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/pipeline.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::on_host {
namespace {

using Call = Segment::Call;

// The task's frame holds what these refer to.
struct Operands {
  Exchange& x;
  const Buffer& mine;
  const Buffer& result;
  const Reducer& reducer;
  int root;

  bool wants_result() const { return root == no_root || root == x.rank(); }
  // Whether the operation can work in the segment itself.
  bool is_laid_out_packed() const {
    return mine.type->is_dense() && mine.type->true_lower_bound() == 0;
  }

  // Combines `own` with the packed operands of the other ranks, or of the lower ones in a scan.
  // packed_of(rank) finds those.
  template <class PackedOf>
  void combine(const Buffer& own, PackedOf packed_of, const Buffer& into) const {
    const auto combine_all = [&](const auto& operand) {
      if (!x.is_scan()) return combine_ranks(x.size(), operand, into, reducer);
      combine_prefix(x.rank(), x.kind() == Kind::exscan, operand, into, reducer);
    };
    if (is_laid_out_packed()) {
      return combine_all(
          [&](int rank) -> const void* { return rank == x.rank() ? own.base : packed_of(rank); });
    }
    const int ranks = x.is_scan() ? x.rank() : x.size();
    const Scratch room(own.count * ranks, *own.type);
    const auto place = [&](int rank) { return room.slice(rank * own.count, own.count); };
    for (int rank = 0; rank < ranks; ++rank) {
      if (rank != x.rank()) unpack(place(rank), 0, packed_of(rank), own.bytes());
    }
    combine_all(
        [&](int rank) -> const void* { return rank == x.rank() ? own.base : place(rank).base; });
  }
};

// Whoever wants the result combines all the vectors itself. The ranks meet only once.
struct WholeVectors : Plan, Operands {
  WholeVectors(Exchange& exchange, const Segment& segment, const auto&... operands)
      : Operands{exchange, operands...}, stride(mine.count) {
    length = bytes = mine.bytes();
    steps = length > 0 ? 1 : 0;
    if (length > segment.step_bytes()) {
      unit = static_cast<std::int32_t>(mine.type->size());
      stride = segment.step_bytes() / unit;
      steps = steps_for(mine.count, stride);
    }
    writes = root != x.rank();
    source = wants_result() ? Call::everyone : Call::nobody;
    if (!x.is_scan()) return;
    writes = x.rank() + 1 < x.size();
    source = x.rank() > 0 ? Call::lower_ranks : Call::nobody;
  }
  void meanwhile() const {
    if (x.kind() == Kind::scan && x.rank() == 0) x.keep(mine, result);
  }
  Buffer part(const Buffer& vector, std::int64_t step) const {
    return vector.slice(step * stride, std::min(stride, mine.count - step * stride));
  }
  void write(const Call& call, std::int64_t step) const {
    const Buffer own = part(mine, step);
    call.writer().write(own, 0, call.area(x.rank(), step), own.bytes());
  }
  void read(const Call& call, std::int64_t step) const {
    combine(part(mine, step), [&](int rank) { return call.area(rank, step); }, part(result, step));
  }

  std::int64_t stride;
};

// Each rank combines one share of each step, and the others collect it: reduce-scatter and
// allgather. The share's result overwrites one of its operands, whose cache lines have just come
// to this core, and so returns to the core that will write there next.
struct Shares : Plan, Operands {
  Shares(Exchange& exchange, const Segment& segment, const auto&... operands)
      : Operands{exchange, operands...}, piece_stride(segment.piece_bytes()) {
    length = mine.bytes();
    bytes = segment.step_bytes();
    unit = static_cast<std::int32_t>(mine.type->size());
    stride = piece_stride / unit * x.size();
    steps = steps_for(mine.count, stride);
  }
  Buffer share(const Buffer& vector, std::int64_t step, int owner) const {
    const std::int64_t count = std::min(stride, mine.count - step * stride);
    const std::int64_t first = count * owner / x.size();
    return vector.slice(step * stride + first, count * (owner + 1) / x.size() - first);
  }
  std::byte* piece(const Call& call, std::int64_t step, int from, int owner) const {
    return call.area(from, step) + owner * piece_stride;
  }
  std::byte* result_of(const Call& call, std::int64_t step, int owner) const {
    return piece(call, step, (owner + 1) % x.size(), owner);
  }
  void fetch(const Call& call, std::int64_t step, int owner) const {
    if (!wants_result()) return;
    const Buffer room = share(result, step, owner);
    unpack(room, 0, result_of(call, step, owner), room.bytes());
  }

  void write(const Call& call, std::int64_t step) const {
    for (int i = 1; i < x.size(); ++i) {
      const Buffer theirs = share(mine, step, x.ahead(i));
      pack(theirs, 0, piece(call, step, x.rank(), x.ahead(i)), theirs.bytes());
    }
  }
  void read(const Call& call, std::int64_t step) const {
    const Buffer own = share(mine, step, x.rank());
    const auto packed_of = [&](int rank) { return piece(call, step, rank, x.rank()); };
    std::byte* landing = result_of(call, step, x.rank());
    if (is_laid_out_packed()) {
      combine(own, packed_of, {landing, own.count, own.type});
    } else {
      const Scratch sum(own.count, *own.type);
      combine(own, packed_of, sum.buffer());
      pack(sum.buffer(), 0, landing, own.bytes());
    }
    fetch(call, step, x.rank());
  }
  void collect(const Call& call, std::int64_t step) const {
    for (int i = 1; i < x.size(); ++i) fetch(call, step, x.ahead(i));
  }

  std::int64_t piece_stride;
  std::int64_t stride = 0;
};

// A rank whose vector is short sends no messages, so the others must first learn that there is
// none.
Task scan_if_agreed(Exchange& x, Segment& segment, Buffer mine, Buffer result, Reducer reducer) {
  co_await follow<Agreement>(x, segment, mine.bytes());
  if (!x.has_failed()) co_await messages::scan(x, mine, result, reducer, x.kind() == Kind::exscan);
}

}  // namespace

Task reduce(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
            const Reducer& reducer, int root) {
  const std::int64_t element = mine.type->size();
  if (!segment || element > segment->step_bytes()) {
    if (root == no_root) return messages::allreduce(x, mine, result, reducer);
    return messages::reduce(x, mine, result, reducer, root);
  }
  const Choice choice = root == no_root ? Choice::shared_allreduce : Choice::shared_reduce;
  if (is_long(x, choice, mine.bytes()) && element > 0 && element <= segment->piece_bytes()) {
    return follow<Shares>(x, *segment, mine, result, reducer, root);
  }
  if (!segment->tiers.empty() && mine.bytes() <= segment->step_bytes())
    return reduce_in_tiers(x, *segment, mine, result, reducer, root);
  return follow<WholeVectors>(x, *segment, mine, result, reducer, root);
}

// An alltoall of the shares, after which each rank combines its own.
Task reduce_scatter(Exchange& x, Segment* segment, Blocks mine, Buffer result, Reducer reducer) {
  if (!segment || messages::is_lopsided(x, mine))
    co_return co_await messages::reduce_scatter(x, mine, result, reducer);
  const Scratch room(result.count * x.size(), *result.type);
  // In place, the result goes to the front of the vector, which may overlap this rank's share.
  const int left_alone = result.base == mine[0].base ? -1 : x.rank();
  const Blocks shares(x.size(), [&](int rank) {
    return rank == left_alone ? mine[rank] : room.slice(rank * result.count, result.count);
  });
  co_await deliver(x, segment, mine, shares, true, no_root);
  const auto operand = [&](int rank) -> const void* { return shares[rank].base; };
  if (!x.has_failed()) combine_ranks(x.size(), operand, result, reducer);
}

Task scan(Exchange& x, Segment* segment, const Buffer& mine, const Buffer& result,
          const Reducer& reducer) {
  if (!segment) return messages::scan(x, mine, result, reducer, x.kind() == Kind::exscan);
  if (mine.type->size() > segment->step_bytes() || is_long(x, Choice::shared_scan, mine.bytes())) {
    return scan_if_agreed(x, *segment, mine, result, reducer);
  }
  return follow<WholeVectors>(x, *segment, mine, result, reducer, no_root);
}

}  // namespace tagline::coll::on_host
