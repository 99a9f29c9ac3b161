// How the many ranks of a host meet in small groups: those that share a cache first, then those of
// a package, and then all. Each group is a subtree of the ReductionTree, so a reduction gives the
// same bits as by any other way.
#pragma once

#include <span>
#include <vector>

#include "runtime/comm/hardware.hpp"

namespace tagline::coll {

// The leaves in a group of each tier, from the smallest up to all of them. `seats` has one for each
// rank. Empty if they are better off meeting all at once.
std::vector<int> tiers_for(std::span<const Seat> seats);

}  // namespace tagline::coll
