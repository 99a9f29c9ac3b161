// Which way a call takes: between two groups, within a host, in two levels, or by messages alone.
#include "runtime/coll/collectives.hpp"

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/state.hpp"
#include "runtime/coll/two_levels.hpp"

namespace tagline::coll {
namespace {

// Calls in_one_level(segment), where a null segment means messages, or else in_two_levels(levels).
template <class OneLevel, class TwoLevels>
Task route(Exchange& x, Kind kind, const OneLevel& in_one_level, const TwoLevels& in_two_levels) {
  if (x.size() == 1 || x.has_team()) return in_one_level(nullptr);
  State* state = State::of(x);
  const Ref<const Hosts> hosts = state ? state->hosts() : State::hosts_of(x.comm());
  const bool is_admitted = state && state->admits(x, kind);
  if (!hosts) return is_admitted ? state->in_order(x, in_one_level) : in_one_level(nullptr);
  if (!hosts->have_two_levels()) return in_one_level(nullptr);
  const auto with_segment = [&x, hosts, in_two_levels](Segment* segment) {
    return in_two_levels(levels_of(x, *hosts, segment));
  };
  return is_admitted ? state->in_order(x, with_segment) : with_segment(nullptr);
}

Task route_reduction(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const auto in_one_level = [&x, mine, result, reducer, root](Segment* segment) {
    return on_host::reduce(x, segment, mine, result, reducer, root);
  };
  const auto in_two_levels = [&x, mine, result, reducer, root](const Levels& levels) {
    if (!reducer.op().is_commutative() && !levels.hosts->keep_rank_order()) {
      return on_host::reduce(x, nullptr, mine, result, reducer, root);
    }
    if (root == no_root) return two_levels::allreduce(x, levels, mine, result, reducer);
    return two_levels::reduce(x, levels, mine, result, reducer, root);
  };
  return route(x, root == no_root ? Kind::allreduce : Kind::reduce, in_one_level, in_two_levels);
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

Task reduce_within_group(Exchange& x, const Buffer& mine, const Buffer& result,
                         const Reducer& reducer, int root) {
  const Datatype& type = *mine.type;
  if (!type.is_predefined() && type.element() && reducer.op().is_predefined()) {
    return reduce_as_numbers(x, mine, result, reducer, root);
  }
  return route_reduction(x, mine, result, reducer, root);
}

}  // namespace

bool try_barrier(Comm& comm) {
  Segment* segment = State::idle_segment(comm);
  if (!segment || !segment->exchange_in_pair(Kind::barrier, comm.collective_sequence, nullptr, 0))
    return false;
  ++comm.collective_sequence;
  return true;
}

bool try_allreduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  Segment* segment = State::idle_segment(comm);
  if (!segment || mine.bytes() > Segment::pair_bytes || !mine.type->is_predefined() ||
      !mine.type->is_dense())
    return false;
  const void* theirs =
      segment->exchange_in_pair(Kind::allreduce, comm.collective_sequence, mine.base, mine.bytes());
  if (!theirs) return false;
  ++comm.collective_sequence;
  const bool is_left = comm.rank() == 0;
  reducer.combine(is_left ? mine.base : theirs, is_left ? theirs : mine.base, result.base,
                  mine.count);
  return true;
}

Task barrier(Exchange& x) {
  if (x.comm().is_inter()) return inter::barrier(x);
  return route(
      x, Kind::barrier, [&x](Segment* segment) { return on_host::barrier(x, segment); },
      [&x](const Levels& levels) { return two_levels::barrier(x, levels); });
}

Task broadcast(Exchange& x, Buffer data, int root) {
  if (x.comm().is_inter()) return inter::broadcast(x, data, root);
  return route(
      x, Kind::broadcast,
      [&x, data, root](Segment* segment) { return on_host::broadcast(x, segment, data, root); },
      [&x, data, root](const Levels& levels) {
        return two_levels::broadcast(x, levels, data, root);
      });
}

Task gather(Exchange& x, Buffer mine, const Blocks& all, int root) {
  return (x.comm().is_inter() ? inter::gather : messages::gather)(x, mine, all, root);
}

Task gatherv(Exchange& x, Buffer mine, const Blocks& all, int root) {
  return (x.comm().is_inter() ? inter::gather : messages::gather_directly)(x, mine, all, root);
}

Task scatter(Exchange& x, const Blocks& all, Buffer mine, int root) {
  return (x.comm().is_inter() ? inter::scatter : messages::scatter)(x, all, mine, root);
}

Task scatterv(Exchange& x, const Blocks& all, Buffer mine, int root) {
  return (x.comm().is_inter() ? inter::scatter : messages::scatter_directly)(x, all, mine, root);
}

Task allgather(Exchange& x, Buffer mine, const Blocks& all) {
  if (x.comm().is_inter()) return inter::allgather(x, mine, all);
  return route(
      x, all.are_equal() ? Kind::allgather : Kind::allgatherv,
      [&x, mine, all](Segment* segment) { return on_host::allgather(x, segment, mine, all); },
      [&x, mine, all](const Levels& levels) {
        return two_levels::allgather(x, levels, mine, all);
      });
}

Task allgather(Exchange& x, Buffer all) {
  const Blocks blocks(all.slice(0, all.count / x.size()));
  return allgather(x, blocks[x.rank()], blocks);
}

Task alltoall(Exchange& x, const Blocks& out, const Blocks& in) {
  if (x.comm().is_inter()) return inter::alltoall(x, out, in);
  if (!in.are_equal()) return messages::alltoall_pairwise(x, out, in);
  return route(
      x, Kind::alltoall,
      [&x, out, in](Segment* segment) { return on_host::alltoall(x, segment, out, in); },
      [&x, out, in](const Levels& levels) { return two_levels::alltoall(x, levels, out, in); });
}

Task reduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  if (x.comm().is_inter()) return inter::reduce(x, mine, result, reducer, root);
  return reduce_within_group(x, mine, result, reducer, root);
}

Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  if (x.comm().is_inter()) return inter::allreduce(x, mine, result, reducer);
  return reduce_within_group(x, mine, result, reducer, no_root);
}

Task reduce_scatter(Exchange& x, const Blocks& mine, Buffer result, Reducer reducer) {
  const auto algorithm = x.comm().is_inter() ? inter::reduce_scatter : messages::reduce_scatter;
  return algorithm(x, mine, result, reducer);
}

}  // namespace tagline::coll
