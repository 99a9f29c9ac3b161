// The collectives across hosts: within each host, and among the hosts' leaders. So data crosses the
// network once for each host, and not for each rank.
#pragma once

#include "runtime/coll/collectives.hpp"
#include "runtime/comm/hosts.hpp"

namespace tagline::coll {

class Segment;

struct Levels {
  // The exchange among this host's ranks, and that among the leaders, which only they may enter.
  Exchange::Team here(Exchange& x) const {
    return {x, {&hosts->ranks(), hosts->starts()[host], hosts->size_of(host)}, place};
  }
  Exchange::Team leaders(Exchange& x) const {
    return {x, {&hosts->leaders(), 0, hosts->count()}, host};
  }
  bool is_leader() const { return place == 0; }

  Ref<const Hosts> hosts;
  Segment* segment;  // Of this host's ranks. May be null.
  int host;
  int place;
};

inline Levels levels_of(const Exchange& x, const Hosts& hosts, Segment* segment) {
  return {&hosts, segment, hosts.host_of(x.rank()), hosts.place_of(x.rank())};
}

namespace two_levels {

Task barrier(Exchange& x, Levels levels);
Task broadcast(Exchange& x, Levels levels, Buffer data, int root);
Task allgather(Exchange& x, Levels levels, Buffer mine, Blocks all);
Task alltoall(Exchange& x, Levels levels, Blocks out, Blocks in);
Task alltoallv(Exchange& x, Levels levels, Blocks out, Blocks in);
Task reduce(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer, int root);
Task allreduce(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer);
Task reduce_scatter(Exchange& x, Levels levels, Blocks mine, Buffer result, Reducer reducer);
// Each host's ranks must be consecutive.
Task scan(Exchange& x, Levels levels, Buffer mine, Buffer result, Reducer reducer);

}  // namespace two_levels
}  // namespace tagline::coll
