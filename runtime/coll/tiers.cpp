#include "runtime/coll/tiers.hpp"

#include <algorithm>

#include "runtime/coll/reduction_tree.hpp"

namespace tagline::coll {
namespace {

constexpr int most_in_group = 8;

// The most leaves such that three in four groups lie within one resource.
int leaves_within(std::span<const Seat> seats, int Seat::* resource) {
  const ReductionTree tree(static_cast<int>(seats.size()));
  for (int leaves = tree.leaves(); leaves > 1; leaves /= 2) {
    int whole = 0;
    for (int leaf = 0; leaf < tree.leaves(); leaf += leaves) {
      const int first = tree.first_rank_of(leaf);
      const auto group = seats.subspan(first, tree.first_rank_of(leaf + leaves) - first);
      const int home = group.front().*resource;
      if (home != Seat::nowhere && std::ranges::count(group, home, resource) == std::ssize(group))
        whole += leaves;
    }
    if (4 * whole >= 3 * tree.leaves()) return leaves;
  }
  return 1;
}

}  // namespace

// On shared cores, each tier would wait for a turn of the scheduler.
std::vector<int> tiers_for(std::span<const Seat> seats) {
  std::vector<int> tiers;
  if (std::ranges::count(seats, 1, &Seat::is_shared) > 0) return tiers;
  int leaves = 1;
  for (const int next : {leaves_within(seats, &Seat::cache), leaves_within(seats, &Seat::package),
                         ReductionTree(static_cast<int>(seats.size())).leaves()}) {
    while (leaves < next) {
      // Two tiers of four are better than one of eight and one of two.
      leaves *= next / leaves == 2 * most_in_group ? 4 : std::min(next / leaves, most_in_group);
      tiers.push_back(leaves);
    }
  }
  return tiers;
}

}  // namespace tagline::coll
