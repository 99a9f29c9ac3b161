// A binomial tree. Counted from the root, a rank's parent is the one without its lowest set bit,
// and its children are those with one lower bit added. So each subtree is a run of ranks.
#pragma once

#include <algorithm>
#include <bit>

#include "runtime/coll/exchange.hpp"

namespace tagline::coll {

class Tree {
 public:
  Tree(const Exchange& x, int root) : x_(x), place_(x.behind(root)) {}

  bool is_root() const { return place_ == 0; }
  int parent() const { return x_.behind(place_ & -place_); }
  // The ranks of this one's subtree, itself included.
  int ranks() const {
    return is_root() ? x_.size() : std::min(place_ & -place_, x_.size() - place_);
  }

  // Calls visit(child, how far ahead it is, the ranks of its subtree), the largest first.
  template <class Visit>
  void for_each_child(Visit visit) const {
    const int all = ranks();
    for (auto step = static_cast<int>(std::bit_floor<unsigned>(all - 1)); step > 0; step /= 2) {
      visit(x_.ahead(step), step, std::min(step, all - step));
    }
  }

 private:
  const Exchange& x_;
  int place_;
};

}  // namespace tagline::coll
