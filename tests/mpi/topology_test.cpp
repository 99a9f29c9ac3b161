// Virtual topologies.
#include <algorithm>
#include <climits>

#include "tests/mpi/harness.hpp"

namespace {

using Numbers = std::vector<int>;

Numbers dimensions_for(int nodes, Numbers lengths) {
  OK(MPI_Dims_create(nodes, static_cast<int>(lengths.size()), lengths.data()));
  return lengths;
}

int kind_of(MPI_Comm comm) {
  int kind = 0;
  OK(MPI_Topo_test(comm, &kind));
  return kind;
}

struct Neighborhood {
  explicit Neighborhood(MPI_Comm graph) {
    int in = 0;
    int out = 0;
    OK(MPI_Dist_graph_neighbors_count(graph, &in, &out, &is_weighted));
    sources = source_weights = Numbers(in);
    destinations = destination_weights = Numbers(out);
    OK(MPI_Dist_graph_neighbors(graph, in, sources.data(), source_weights.data(), out,
                                destinations.data(), destination_weights.data()));
  }

  int is_weighted = -1;
  Numbers sources, source_weights, destinations, destination_weights;
};

}  // namespace

MPI_TEST("dimensions are as even as can be") {
  REQUIRE(dimensions_for(6, {0, 3, 0}) == Numbers{2, 3, 1});
  REQUIRE(dimensions_for(7, {0, 0}) == Numbers{7, 1});
  REQUIRE(dimensions_for(72, {0, 0}) == Numbers{9, 8});
  REQUIRE(dimensions_for(5040, {0, 0, 0}) == Numbers{21, 16, 15});
  REQUIRE(dimensions_for(98784, Numbers(5)) == Numbers{14, 14, 9, 8, 7});
  REQUIRE(dimensions_for(1, {0, 0}) == Numbers{1, 1});
  REQUIRE(dimensions_for(INT_MAX, {0, 0}) == Numbers{INT_MAX, 1});
  REQUIRE(dimensions_for(2095133040, Numbers(8)).front() == 19);
  for (int nodes = 1; nodes <= 400; ++nodes) {
    int least = nodes;
    for (int small = 1; small * small * small <= nodes; ++small) {
      for (int middle = small; small * middle * middle <= nodes; ++middle) {
        if (nodes % (small * middle) == 0) least = std::min(least, nodes / small / middle - small);
      }
    }
    const Numbers found = dimensions_for(nodes, {0, 0, 0});
    REQUIRE(found[0] * found[1] * found[2] == nodes);
    REQUIRE(found[0] - found[2] == least);
  }
  int lengths[] = {0, 3};
  REQUIRE(MPI_Dims_create(7, 2, lengths) == MPI_ERR_DIMS);
}

MPI_TEST("a grid knows its coordinates, neighbours and slices") {
  const int rows = size < 4 ? 1 : 2;
  const int columns = size / rows;
  const int lengths[] = {rows, columns};
  const int periods[] = {0, 1};
  MPI_Comm grid = MPI_COMM_NULL;
  OK(MPI_Cart_create(MPI_COMM_WORLD, 2, lengths, periods, 1, &grid));
  REQUIRE((grid == MPI_COMM_NULL) == (rank >= rows * columns));
  if (grid == MPI_COMM_NULL) return;
  const int row = rank / columns;
  const int column = rank % columns;

  MPI_Comm copy = MPI_COMM_NULL;
  OK(MPI_Comm_dup(grid, &copy));
  REQUIRE(kind_of(copy) == MPI_CART);
  Numbers facts(6);
  OK(MPI_Cart_get(copy, 2, facts.data(), &facts[2], &facts[4]));
  REQUIRE(facts == Numbers{rows, columns, 0, 1, row, column});

  int from = 0;
  int to = 0;
  OK(MPI_Cart_shift(grid, 0, 1, &from, &to));
  REQUIRE(from == (row == 0 ? MPI_PROC_NULL : column));
  REQUIRE(to == (row == rows - 1 ? MPI_PROC_NULL : columns + column));
  OK(MPI_Cart_shift(grid, 1, -3 * columns + 1, &from, &to));
  REQUIRE(to == row * columns + (column + 1) % columns);
  const int wrapped[] = {row, column - columns};
  OK(MPI_Cart_rank(grid, wrapped, &to));
  REQUIRE(to == rank);
  REQUIRE(MPI_Cart_rank(grid, lengths, &to) == MPI_ERR_ARG);

  MPI_Comm slice = MPI_COMM_NULL;
  OK(MPI_Cart_sub(grid, periods, &slice));
  OK(MPI_Cart_get(slice, 1, facts.data(), &facts[1], &facts[2]));
  facts.resize(3);
  REQUIRE(facts == Numbers{columns, 1, column});
}

MPI_TEST("a topology must fit its communicator, and be of the kind that is asked about") {
  const int length = size + 1;
  int answer = 0;
  MPI_Comm grid = MPI_COMM_NULL;
  REQUIRE(MPI_Cart_create(MPI_COMM_WORLD, 1, &length, &answer, 0, &grid) == MPI_ERR_ARG);
  REQUIRE(kind_of(MPI_COMM_WORLD) == MPI_UNDEFINED);
  REQUIRE(MPI_Cartdim_get(MPI_COMM_WORLD, &answer) == MPI_ERR_TOPOLOGY);
  const int one = 1;
  REQUIRE(MPI_Graph_create(MPI_COMM_WORLD, 1, &one, &one, 0, &grid) == MPI_ERR_ARG);
}

MPI_TEST("a graph keeps loops and repeated edges") {
  Numbers index;
  Numbers edges;
  for (int node = 0; node < size; ++node) {
    edges.insert(edges.end(), {node, (node + 1) % size, (node + 1) % size});
    index.push_back(3 * node + 3);
  }
  MPI_Comm graph = MPI_COMM_NULL;
  OK(MPI_Graph_create(MPI_COMM_WORLD, size, index.data(), edges.data(), 0, &graph));
  REQUIRE(kind_of(graph) == MPI_GRAPH);
  Numbers neighbors(3);
  OK(MPI_Graph_neighbors(graph, rank, 3, neighbors.data()));
  REQUIRE(neighbors == Numbers{rank, next, next});
  Numbers index_back(size);
  Numbers edges_back(edges.size());
  OK(MPI_Graph_get(graph, size, 3 * size, index_back.data(), edges_back.data()));
  REQUIRE(index_back == index);
  REQUIRE(edges_back == edges);
}

MPI_TEST("edges reach their ends, whichever rank names them") {
  // Each rank names the edges from the next one to all ranks.
  Numbers all;
  Numbers weights;
  Numbers own_weights;
  Numbers incoming_weights;
  for (int other = 0; other < size; ++other) {
    all.push_back(other);
    weights.push_back(100 * next + other);
    own_weights.push_back(100 * rank + other);
    incoming_weights.push_back(100 * other + rank);
  }
  MPI_Comm graph = MPI_COMM_NULL;
  OK(MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &next, &size, all.data(), weights.data(),
                           MPI_INFO_NULL, 0, &graph));
  const Neighborhood found(graph);
  REQUIRE(found.is_weighted == 1);
  REQUIRE(found.sources == all);
  REQUIRE(found.destinations == all);
  REQUIRE(found.source_weights == incoming_weights);
  REQUIRE(found.destination_weights == own_weights);
}

MPI_TEST("adjacent edges keep their order, and need no weights") {
  const Numbers sources{previous, rank};
  const Numbers destinations{next, rank};
  MPI_Comm graph = MPI_COMM_NULL;
  OK(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, sources.data(), MPI_UNWEIGHTED, 2,
                                    destinations.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph));
  REQUIRE(kind_of(graph) == MPI_DIST_GRAPH);
  const Neighborhood found(graph);
  REQUIRE(found.is_weighted == 0);
  REQUIRE(found.sources == sources);
  REQUIRE(found.destinations == destinations);
}
