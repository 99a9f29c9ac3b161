// The ranks that may be in a rank's part of a split. They are kept as runs, so a regular split
// takes little to describe, however many ranks it has.
#pragma once

#include <vector>

#include "runtime/coll/exchange.hpp"

namespace tagline::construct {

// Evenly spaced ranks with evenly spaced keys.
struct Candidates {
  int scope;  // Ranks can only be in one part if they have the same.
  int color;
  RankRun ranks;
  int first_key;
  int key_stride;
};

// Takes this rank's own, or none if it is left out, and gives all that are in its scope.
Task exchange_candidates(coll::Exchange& x, std::vector<Candidates>& candidates);

// By key, and then by rank.
RankRuns in_order_of_keys(std::vector<Candidates> candidates);

}  // namespace tagline::construct
