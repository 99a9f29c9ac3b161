// The three kinds of virtual topology (MPI 5.0, chapter 8).
#pragma once

#include "runtime/comm/topology.hpp"

namespace tagline {

// Ranks lie in row-major order.
class Cartesian final : public Topology {
 public:
  struct Dimension {
    int length;
    bool is_periodic;
  };

  // `rank` is this process's.
  Cartesian(std::vector<Dimension> dimensions, int rank);

  std::span<const Dimension> dimensions() const { return dimensions_; }
  std::vector<int> coordinates_of(int rank) const;
  // Throws for a coordinate beyond a border.
  int rank_at(std::span<const int> coordinates) const;
  // null_process beyond a border.
  int shifted(int rank, int dimension, std::int64_t steps) const;

 private:
  std::vector<Dimension> dimensions_;
};

// Every rank knows the whole graph.
class Graph final : public Topology {
 public:
  // Node i's neighbours end at edges[index[i]].
  Graph(std::span<const int> index, std::span<const int> edges, int rank);

  std::span<const int> index() const { return index_; }
  std::span<const int> edges() const { return edges_; }
  std::span<const int> neighbors_of(int rank) const;

 private:
  std::vector<int> index_;
  std::vector<int> edges_;
};

// Each rank knows its own edges.
class DistributedGraph final : public Topology {
 public:
  struct Neighbors {
    std::vector<int> ranks;
    std::vector<int> weights;  // One for each rank, if the graph is weighted.
  };

  DistributedGraph(Neighbors sources, Neighbors destinations, bool is_weighted);

  bool is_weighted() const { return is_weighted_; }
  std::span<const int> source_weights() const { return source_weights_; }
  std::span<const int> destination_weights() const { return destination_weights_; }

 private:
  std::vector<int> source_weights_;
  std::vector<int> destination_weights_;
  bool is_weighted_;
};

// `count` factors of `product`, largest first, with the least difference between first and last.
std::vector<int> balanced_factors(int product, int count);

}  // namespace tagline
