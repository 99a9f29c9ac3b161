// Which way a call takes: between two groups, within a host, in two levels, or by messages alone.
#include "runtime/coll/collectives.hpp"

#include "runtime/coll/host_copy.hpp"
#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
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
  const Hosts* hosts = &Hosts::of(x.comm());
  if (!hosts->have_two_levels()) return route_on_host(x, kind, in_one_level, arguments...);
  State* state = State::of(x);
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

// Long vectors are cut between elements. With a predefined operation the ranks may have grouped the
// same numbers into different types, so these are reduced as plain numbers.
bool groups_numbers(const Datatype& type, const Reducer& reducer) {
  return !type.is_predefined() && type.element() && reducer.op().is_predefined();
}

Task reduce_scatter_as_numbers(Exchange& x, Levels levels, Blocks mine, Buffer result,
                               Reducer reducer) {
  const Datatype& number = *result.type->element();
  const Reducer plain(reducer.op(), number);
  const auto count_in = [&](const Buffer& buffer) { return buffer.bytes() / number.size(); };
  const Buffer whole = mine.joined(x.size());
  const bool is_direct = whole.is_contiguous() && number.is_dense();
  const Scratch room(is_direct ? 0 : count_in(whole), number);
  const Buffer numbers =
      is_direct ? Buffer{whole.start(), count_in(whole), &number} : room.buffer();
  if (!is_direct) copy(whole, numbers);
  std::int64_t used = 0;
  const Blocks blocks(x.size(), [&](int rank) {
    return numbers.slice(std::exchange(used, used + count_in(mine[rank])), count_in(mine[rank]));
  });
  const Buffer share{is_direct ? result.start() : numbers.base, count_in(result), &number};
  co_await two_levels::reduce_scatter(x, levels, blocks, share, plain);
  if (!is_direct && !x.has_failed()) copy(share, result);
}

Task reduce_scatter_in_two_levels(Exchange& x, const Levels& levels, const Blocks& mine,
                                  const Buffer& result, const Reducer& reducer) {
  if (!reducer.op().is_commutative() && !levels.hosts->keep_rank_order()) {
    return messages::reduce_scatter(x, mine, result, reducer);
  }
  if (groups_numbers(*result.type, reducer))
    return reduce_scatter_as_numbers(x, levels, mine, result, reducer);
  return two_levels::reduce_scatter(x, levels, mine, result, reducer);
}

Task scan_in_two_levels(Exchange& x, const Levels& levels, const Buffer& mine, const Buffer& result,
                        const Reducer& reducer) {
  if (!levels.hosts->keep_rank_order()) return on_host::scan(x, nullptr, mine, result, reducer);
  return two_levels::scan(x, levels, mine, result, reducer);
}

// Whether a call saves messages between hosts by gathering short blocks first. Among a handful of
// ranks, the detour takes longer than the messages.
bool gains_by_bundling(const Exchange& x) {
  constexpr int handful = 4;
  return x.size() > handful && !x.has_team() && Hosts::of(x.comm()).have_two_levels();
}

Task route_reduction(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer,
                     int root) {
  if (x.is_scan())
    return route(x, x.kind(), on_host::scan, scan_in_two_levels, mine, result, reducer);
  return route(x, root == no_root ? Kind::allreduce : Kind::reduce, on_host::reduce,
               reduce_in_two_levels, mine, result, reducer, root);
}

Task reduce_as_numbers(Exchange& x, Buffer mine, Buffer result, Reducer reducer, int root) {
  const Datatype& number = *mine.type->element();
  const std::int64_t count = mine.bytes() / number.size();
  const Reducer plain(reducer.op(), number);
  const bool has_result =
      root == no_root ? x.kind() != Kind::exscan || x.rank() > 0 : root == x.rank();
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

bool any_is_on_gpu(const Buffer& mine, const Buffer& result) {
  return rarely(mine.type->is_on_gpu() || result.type->is_on_gpu());
}

// Awaits `on_host(mine, result)` with copies of what lies on a GPU. A call in place stays one.
Task reduce_copies(Exchange& x, Buffer mine, Buffer result, auto on_host) {
  const bool is_shared = mine.base == result.base && mine.type == result.type;
  const HostCopy operand(mine);
  const HostCopy room(is_shared ? nothing() : result);
  const Buffer sum = is_shared ? operand.buffer().slice(0, result.count) : room.buffer();
  operand.fill();
  co_await on_host(operand.buffer(), sum);
  if (!x.has_failed() && result.type->is_on_gpu()) copy(sum, result);
}

}  // namespace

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
  if (gains_by_bundling(x)) return messages::gather_in_bundles(x, mine, all, root);
  return route_on_host(x, x.kind(), on_host::deliver, Blocks::repeating(mine), all, false, root);
}

Task scatter(Exchange& x, const Blocks& all, const Buffer& mine, int root) {
  if (x.comm().is_inter()) return inter::scatter(x, all, mine, root);
  if (gains_by_bundling(x)) return messages::scatter_in_bundles(x, all, mine, root);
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
  const auto in_one_level = [](Exchange& same, Segment* segment, const Blocks& leaving,
                               const Blocks& arriving) {
    return on_host::deliver(same, segment, leaving, arriving, true, no_root);
  };
  if (x.size() <= few_ranks) return route_on_host(x, x.kind(), in_one_level, out, in);
  return route(x, x.kind(), in_one_level, two_levels::alltoallv, out, in);
}

Task reduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer,
            int root) {
  if (any_is_on_gpu(mine, result)) {
    return reduce_copies(x, mine, result,
                         [&x, reducer, root](const Buffer& operand, const Buffer& sum) {
                           return reduce(x, operand, sum, reducer, root);
                         });
  }
  if (x.comm().is_inter()) return inter::reduce(x, mine, result, reducer, root);
  if (groups_numbers(*mine.type, reducer)) {
    return reduce_as_numbers(x, mine, result, reducer, root);
  }
  return route_reduction(x, mine, result, reducer, root);
}

Task allreduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  if (any_is_on_gpu(mine, result)) {
    return reduce_copies(x, mine, result, [&x, reducer](const Buffer& operand, const Buffer& sum) {
      return allreduce(x, operand, sum, reducer);
    });
  }
  if (x.comm().is_inter()) return inter::allreduce(x, mine, result, reducer);
  return reduce(x, mine, result, reducer, no_root);
}

Task reduce_scatter(Exchange& x, const Blocks& mine, const Buffer& result, const Reducer& reducer) {
  if (gpu::driver && any_is_on_gpu(mine.joined(x.size()), result)) {
    const auto on_host = [&x, mine, reducer](const Buffer& operand, const Buffer& sum) {
      std::int64_t used = 0;
      const Blocks blocks(x.size(), [&](int rank) {
        return operand.slice(std::exchange(used, used + mine[rank].count), mine[rank].count);
      });
      return reduce_scatter(x, blocks, sum, reducer);
    };
    return reduce_copies(x, mine.joined(x.size()), result, on_host);
  }
  if (x.comm().is_inter()) return inter::reduce_scatter(x, mine, result, reducer);
  return route(x, Kind::reduce_scatter, on_host::reduce_scatter, reduce_scatter_in_two_levels, mine,
               result, reducer);
}

Task scan(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  return reduce(x, mine, result, reducer, no_root);
}

}  // namespace tagline::coll
