// Which way a call takes: between two groups, within a host, in two levels, or by messages alone.
#include "runtime/coll/collectives.hpp"

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/state.hpp"
#include "runtime/coll/two_levels.hpp"

namespace tagline::coll {
namespace {

// Calls in_one_level(x, segment, arguments...), where a null segment means messages.
Task route_on_host(Exchange& x, Kind kind, auto in_one_level, const auto&... arguments) {
  State* state = x.size() == 1 || x.has_team() ? nullptr : State::of(x);
  if (!state || state->hosts() || !state->admits(x, kind))
    return in_one_level(x, nullptr, arguments...);
  return state->in_order(x, in_one_level, arguments...);
}

// The same, or in_two_levels(x, levels, arguments...).
Task route(Exchange& x, Kind kind, auto in_one_level, auto in_two_levels,
           const auto&... arguments) {
  if (x.size() == 1 || x.has_team()) return in_one_level(x, nullptr, arguments...);
  State* state = State::of(x);
  const Ref<const Hosts> hosts = state ? state->hosts() : State::hosts_of(x.comm());
  if (!hosts || !hosts->have_two_levels())
    return route_on_host(x, kind, in_one_level, arguments...);
  const auto with_segment = [=](Exchange& same, Segment* segment) {
    return in_two_levels(same, levels_of(same, *hosts, segment), arguments...);
  };
  if (!state || !state->admits(x, kind)) return with_segment(x, nullptr);
  return state->in_order(x, with_segment);
}

Task reduce_in_two_levels(Exchange& x, const Levels& levels, const Buffer& mine,
                          const Buffer& result, const Reducer& reducer, int root) {
  if (!reducer.op().is_commutative() && !levels.hosts->keep_rank_order()) {
    return on_host::reduce(x, nullptr, mine, result, reducer, root);
  }
  if (root == no_root) return two_levels::allreduce(x, levels, mine, result, reducer);
  return two_levels::reduce(x, levels, mine, result, reducer, root);
}

Task route_reduction(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer,
                     int root) {
  return route(x, root == no_root ? Kind::allreduce : Kind::reduce, on_host::reduce,
               reduce_in_two_levels, mine, result, reducer, root);
}

// Long vectors are cut between elements. With a predefined operation the ranks may have grouped the
// same numbers into different types, so these are reduced as plain numbers.
Task reduce_as_numbers(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const Datatype& number = *mine.type->element();
  const std::int64_t count = mine.bytes() / number.size();
  const Reducer plain(reducer.op(), number);
  const bool has_result = root == no_root || root == x.rank();
  if (mine.is_contiguous() && number.is_dense()) {
    const Buffer numbers{mine.start(), count, &number};
    const Buffer sums{has_result ? result.start() : nullptr, count, &number};
    co_await route_reduction(x, numbers, sums, plain, root);
    co_return;
  }
  const Scratch numbers(count, number);
  copy(mine, numbers.buffer());
  co_await route_reduction(x, numbers.buffer(), numbers.buffer(), plain, root);
  if (has_result && !x.has_failed()) copy(numbers.buffer(), result);
}

}  // namespace

bool try_barrier(Comm& comm) {
  Segment* segment = State::idle_segment(comm);
  return segment && segment->try_shortcut(Kind::barrier, comm.collective_sequence, nothing());
}

bool try_allreduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  Segment* segment = State::idle_segment(comm);
  if (!segment || !mine.type->is_predefined() || !mine.type->is_dense() ||
      !segment->try_shortcut(Kind::allreduce, comm.collective_sequence, mine))
    return false;
  const auto operand = [&](int rank) -> const void* {
    return rank == comm.rank() ? mine.base : segment->brought_by(rank);
  };
  comm.size() == 2 ? reducer.combine(operand(0), operand(1), result.base, mine.count)
                   : combine_ranks(comm.size(), operand, result, reducer);
  return true;
}

Task barrier(Exchange& x) {
  if (x.comm().is_inter()) return inter::barrier(x);
  return route(x, Kind::barrier, on_host::barrier, two_levels::barrier);
}

Task broadcast(Exchange& x, const Buffer& data, int root) {
  if (x.comm().is_inter()) return inter::broadcast(x, data, root);
  return route(x, Kind::broadcast, on_host::broadcast, two_levels::broadcast, data, root);
}

Task gather(Exchange& x, const Buffer& mine, const Blocks& all, int root) {
  if (x.comm().is_inter()) return inter::gather(x, mine, all, root);
  return route_on_host(x, x.kind(), on_host::deliver, Blocks::repeating(mine), all, false, root);
}

Task scatter(Exchange& x, const Blocks& all, const Buffer& mine, int root) {
  if (x.comm().is_inter()) return inter::scatter(x, all, mine, root);
  return route_on_host(x, x.kind(), on_host::deliver, all, Blocks::repeating(mine), true, root);
}

Task allgather(Exchange& x, const Buffer& mine, const Blocks& all) {
  if (x.comm().is_inter()) return inter::allgather(x, mine, all);
  const Kind kind = all.are_equal() ? Kind::allgather : Kind::allgatherv;
  return route(x, kind, on_host::allgather, two_levels::allgather, mine, all);
}

Task allgather(Exchange& x, Buffer all) {
  const Blocks blocks(all.slice(0, all.count / x.size()));
  return allgather(x, blocks[x.rank()], blocks);
}

Task alltoall(Exchange& x, const Blocks& out, const Blocks& in) {
  if (x.comm().is_inter()) return inter::alltoall(x, out, in);
  if (in.are_equal())
    return route(x, Kind::alltoall, on_host::alltoall, two_levels::alltoall, out, in);
  return route_on_host(x, x.kind(), on_host::deliver, out, in, true, no_root);
}

Task reduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer,
            int root) {
  if (x.comm().is_inter()) return inter::reduce(x, mine, result, reducer, root);
  const Datatype& type = *mine.type;
  if (!type.is_predefined() && type.element() && reducer.op().is_predefined()) {
    return reduce_as_numbers(x, mine, result, reducer, root);
  }
  return route_reduction(x, mine, result, reducer, root);
}

Task allreduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  if (x.comm().is_inter()) return inter::allreduce(x, mine, result, reducer);
  return reduce(x, mine, result, reducer, no_root);
}

Task reduce_scatter(Exchange& x, const Blocks& mine, const Buffer& result, const Reducer& reducer) {
  if (x.comm().is_inter()) return inter::reduce_scatter(x, mine, result, reducer);
  return route_on_host(x, Kind::reduce_scatter, on_host::reduce_scatter, mine, result, reducer);
}

Task scan(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  return route_on_host(x, x.kind(), on_host::scan, mine, result, reducer);
}

}  // namespace tagline::coll
