#include "runtime/comm/topologies.hpp"

#include "runtime/base/error.hpp"
#include "runtime/progress/request.hpp"

namespace tagline {
namespace {

// The coordinate within its dimension, or -1 if it lies beyond a border.
int wrap(std::int64_t coordinate, Cartesian::Dimension dimension) {
  const std::int64_t wrapped =
      (coordinate % dimension.length + dimension.length) % dimension.length;
  return dimension.is_periodic || wrapped == coordinate ? static_cast<int>(wrapped) : -1;
}

}  // namespace

Cartesian::Cartesian(std::vector<Dimension> dimensions, int rank)
    : Topology(Kind::cartesian), dimensions_(std::move(dimensions)) {
  for (int dimension = 0; dimension < std::ssize(dimensions_); ++dimension) {
    sources_.push_back(shifted(rank, dimension, -1));
    sources_.push_back(shifted(rank, dimension, 1));
  }
  destinations_ = sources_;
}

std::vector<int> Cartesian::coordinates_of(int rank) const {
  std::vector<int> coordinates(dimensions_.size());
  for (std::size_t i = dimensions_.size(); i-- > 0;) {
    coordinates[i] = rank % dimensions_[i].length;
    rank /= dimensions_[i].length;
  }
  return coordinates;
}

int Cartesian::rank_at(std::span<const int> coordinates) const {
  int rank = 0;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const int coordinate = wrap(coordinates[i], dimensions_[i]);
    if (coordinate < 0) {
      fail(ErrorClass::arg, "coordinate ", coordinates[i], " is outside dimension ", i, " (0-",
           dimensions_[i].length - 1, "), which is not periodic");
    }
    rank = rank * dimensions_[i].length + coordinate;
  }
  return rank;
}

int Cartesian::shifted(int rank, int dimension, std::int64_t steps) const {
  std::vector<int> coordinates = coordinates_of(rank);
  coordinates[dimension] = wrap(coordinates[dimension] + steps, dimensions_[dimension]);
  return coordinates[dimension] < 0 ? null_process : rank_at(coordinates);
}

Graph::Graph(std::span<const int> index, std::span<const int> edges, int rank)
    : Topology(Kind::graph),
      index_(index.begin(), index.end()),
      edges_(edges.begin(), edges.end()) {
  const std::span<const int> own = neighbors_of(rank);
  sources_.assign(own.begin(), own.end());
  destinations_ = sources_;
}

std::span<const int> Graph::neighbors_of(int rank) const {
  const int first = rank == 0 ? 0 : index_[rank - 1];
  return edges().subspan(first, index_[rank] - first);
}

DistributedGraph::DistributedGraph(Neighbors sources, Neighbors destinations, bool is_weighted)
    : Topology(Kind::distributed_graph),
      source_weights_(std::move(sources.weights)),
      destination_weights_(std::move(destinations.weights)),
      is_weighted_(is_weighted) {
  sources_ = std::move(sources.ranks);
  destinations_ = std::move(destinations.ranks);
}

}  // namespace tagline
