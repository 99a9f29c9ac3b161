// Bringing the edges of a graph, which any rank may have named, to the ranks at their ends.
#pragma once

#include "runtime/comm/comm.hpp"
#include "runtime/comm/topologies.hpp"

namespace tagline::construct {

struct Edge {
  int source;
  int destination;
  int weight;
};

// Collective. Gives this rank's share of the graph.
Ref<DistributedGraph> distribute(Comm& comm, std::span<const Edge> edges, bool is_weighted);

}  // namespace tagline::construct
