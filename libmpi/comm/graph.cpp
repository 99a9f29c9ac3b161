// Graph and distributed-graph topologies.
#include "libmpi/comm/topology_arguments.hpp"
#include "runtime/construct/distributed_graph.hpp"
#include "runtime/construct/duplicate.hpp"

using namespace tagline;

namespace {

const Graph& graph_of(const Comm& comm) { return arg::topology<Graph>(comm, "graph"); }

const DistributedGraph& distributed_graph_of(const Comm& comm) {
  return arg::topology<DistributedGraph>(comm, "distributed graph");
}

int length_of(std::span<const int> values) { return static_cast<int>(values.size()); }

// Checks a whole graph, and gives its edges.
std::span<const int> checked_edges(Comm& comm, int nodes, const int* index, const int* edges) {
  if (nodes > arg::intracommunicator(comm).size()) {
    fail(ErrorClass::arg, "the graph has more nodes than the ", comm.size(), " ranks of ",
         comm.label());
  }
  int count = 0;
  for (const int end : arg::list(index, nodes, "index")) {
    if (end < count) fail(ErrorClass::arg, "index falls from ", count, " to ", end);
    count = end;
  }
  for (const int node : arg::list(edges, count, "edges")) {
    if (node < 0 || node >= nodes)
      fail(ErrorClass::arg, "an edge leads to ", node, ", outside the nodes 0-", nodes - 1);
  }
  return {edges, static_cast<std::size_t>(count)};
}

DistributedGraph::Neighbors neighbors_from(const Comm& comm, int degree, const int* ranks,
                                           const int* weights) {
  DistributedGraph::Neighbors neighbors;
  for (const int rank : arg::list(ranks, degree, "the list of neighbors"))
    neighbors.ranks.push_back(arg::node(comm, rank));
  if (weights == MPI_UNWEIGHTED || degree == 0) return neighbors;
  if (weights == MPI_WEIGHTS_EMPTY)
    fail(ErrorClass::arg, "MPI_WEIGHTS_EMPTY was given for ", degree, " edges");
  for (const int weight : arg::list(weights, degree, "the list of weights")) {
    if (weight < 0) fail(ErrorClass::arg, "weight ", weight, " is negative");
    neighbors.weights.push_back(weight);
  }
  return neighbors;
}

Ref<Comm> with_topology(Comm& comm, Ref<const Topology> topology, const Info* hints) {
  Ref<Comm> copy = construct::private_copy(comm);
  copy->topology = std::move(topology);
  add_hints(*copy, hints);
  return copy;
}

void write_weights(std::span<const int> weights, int* out, int room) {
  if (out != MPI_UNWEIGHTED && out != MPI_WEIGHTS_EMPTY)
    write_list(weights, out, room, "the list of weights");
}

}  // namespace

int PMPI_Topo_test(MPI_Comm comm, int* status) {
  return guarded(fn::Topo_test, comm, [&](Comm& c) {
    constexpr int kinds[] = {MPI_CART, MPI_GRAPH, MPI_DIST_GRAPH};
    arg::out(status, "status") =
        c.topology ? kinds[static_cast<int>(c.topology->kind())] : MPI_UNDEFINED;
  });
}

int PMPI_Graph_create(MPI_Comm comm_old, int nnodes, const int indx[], const int edges[],
                      int /*reorder*/, MPI_Comm* comm_graph) {
  return make_comm(fn::Graph_create, comm_old, comm_graph, [&](Comm& c) {
    const std::span<const int> all = checked_edges(c, nnodes, indx, edges);
    Ref<Comm> graph = first_ranks(c, nnodes);
    if (graph) graph->topology = make<Graph>(std::span(indx, nnodes), all, graph->rank());
    return graph;
  });
}

int PMPI_Graph_map(MPI_Comm comm, int nnodes, const int indx[], const int edges[], int* newrank) {
  return guarded(fn::Graph_map, comm, [&](Comm& c) {
    checked_edges(c, nnodes, indx, edges);
    arg::out(newrank, "newrank") = rank_among_first(c, nnodes);
  });
}

int PMPI_Graphdims_get(MPI_Comm comm, int* nnodes, int* nedges) {
  return guarded(fn::Graphdims_get, comm, [&](Comm& c) {
    arg::out(nnodes, "nnodes") = length_of(graph_of(c).index());
    arg::out(nedges, "nedges") = length_of(graph_of(c).edges());
  });
}

int PMPI_Graph_get(MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[]) {
  return guarded(fn::Graph_get, comm, [&](Comm& c) {
    write_list(graph_of(c).index(), indx, maxindex, "index");
    write_list(graph_of(c).edges(), edges, maxedges, "edges");
  });
}

int PMPI_Graph_neighbors_count(MPI_Comm comm, int rank, int* nneighbors) {
  return guarded(fn::Graph_neighbors_count, comm, [&](Comm& c) {
    arg::out(nneighbors, "nneighbors") = length_of(graph_of(c).neighbors_of(arg::node(c, rank)));
  });
}

int PMPI_Graph_neighbors(MPI_Comm comm, int rank, int maxneighbors, int neighbors[]) {
  return guarded(fn::Graph_neighbors, comm, [&](Comm& c) {
    write_list(graph_of(c).neighbors_of(arg::node(c, rank)), neighbors, maxneighbors, "neighbors");
  });
}

int PMPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int sources[],
                                    const int* sourceweights, int outdegree,
                                    const int destinations[], const int* destweights, MPI_Info info,
                                    int /*reorder*/, MPI_Comm* comm_dist_graph) {
  return make_comm(fn::Dist_graph_create_adjacent, comm_old, comm_dist_graph, [&](Comm& c) {
    arg::intracommunicator(c);
    const bool is_weighted = sourceweights != MPI_UNWEIGHTED || destweights != MPI_UNWEIGHTED;
    const auto graph = make<DistributedGraph>(
        neighbors_from(c, indegree, sources, sourceweights),
        neighbors_from(c, outdegree, destinations, destweights), is_weighted);
    return with_topology(c, graph, arg::hints(info));
  });
}

int PMPI_Dist_graph_create(MPI_Comm comm_old, int n, const int sources[], const int degrees[],
                           const int destinations[], const int* weights, MPI_Info info,
                           int /*reorder*/, MPI_Comm* comm_dist_graph) {
  return make_comm(fn::Dist_graph_create, comm_old, comm_dist_graph, [&](Comm& c) {
    arg::intracommunicator(c);
    const Info* hints = arg::hints(info);
    std::vector<construct::Edge> edges;
    const int* degree = arg::list(degrees, n, "degrees").data();
    for (const int source : arg::list(sources, n, "sources")) {
      if (*degree < 0) fail(ErrorClass::arg, "degree ", *degree, " is negative");
      edges.insert(edges.end(), *degree++, {arg::node(c, source)});
    }
    const auto ends = neighbors_from(c, static_cast<int>(edges.size()), destinations, weights);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].destination = ends.ranks[i];
      edges[i].weight = ends.weights.empty() ? 0 : ends.weights[i];
    }
    return with_topology(c, construct::distribute(c, edges, weights != MPI_UNWEIGHTED), hints);
  });
}

int PMPI_Dist_graph_neighbors_count(MPI_Comm comm, int* indegree, int* outdegree, int* weighted) {
  return guarded(fn::Dist_graph_neighbors_count, comm, [&](Comm& c) {
    const DistributedGraph& graph = distributed_graph_of(c);
    arg::out(indegree, "indegree") = length_of(graph.sources());
    arg::out(outdegree, "outdegree") = length_of(graph.destinations());
    arg::out(weighted, "weighted") = graph.is_weighted() ? 1 : 0;
  });
}

int PMPI_Dist_graph_neighbors(MPI_Comm comm, int maxindegree, int sources[], int* sourceweights,
                              int maxoutdegree, int destinations[], int* destweights) {
  return guarded(fn::Dist_graph_neighbors, comm, [&](Comm& c) {
    const DistributedGraph& graph = distributed_graph_of(c);
    write_list(graph.sources(), sources, maxindegree, "sources");
    write_list(graph.destinations(), destinations, maxoutdegree, "destinations");
    write_weights(graph.source_weights(), sourceweights, maxindegree);
    write_weights(graph.destination_weights(), destweights, maxoutdegree);
  });
}

PROFILING_ALIASES(comm_graph);
