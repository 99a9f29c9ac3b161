// What every virtual topology has: this rank's neighbours (MPI 5.0, 8.6). topologies.hpp has the
// three kinds.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/base/object.hpp"

namespace tagline {

class Topology : public Object {
 public:
  enum class Kind : std::uint8_t { cartesian, graph, distributed_graph };

  Kind kind() const { return kind_; }
  bool is_cartesian() const { return kind_ == Kind::cartesian; }

  // Ranks, which may repeat. In a Cartesian topology both lists hold, for each dimension, the
  // neighbour in the negative and then in the positive direction, or null_process at a border.
  std::span<const int> sources() const { return sources_; }
  std::span<const int> destinations() const { return destinations_; }

 protected:
  explicit Topology(Kind kind) : kind_(kind) {}

  std::vector<int> sources_;
  std::vector<int> destinations_;

 private:
  Kind kind_;
};

}  // namespace tagline
