// The one order in which the algorithms combine the ranks' operands, so that all of them give the
// same bits. It is a binary tree with a power of two of leaves. Each of the first leaves is
// shared by two neighbouring ranks, which meet first. Operands always keep rank order.
#pragma once

#include <bit>

#include "runtime/base/function_ref.hpp"
#include "runtime/datatype/buffer.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline::coll {

class ReductionTree {
 public:
  explicit ReductionTree(int ranks)
      : leaves_(static_cast<int>(std::bit_floor<unsigned>(ranks))), shared_(ranks - leaves_) {}

  int leaves() const { return leaves_; }
  bool is_shared(int leaf) const { return leaf < shared_; }
  int leaf_of(int rank) const { return rank < 2 * shared_ ? rank / 2 : rank - shared_; }
  int first_rank_of(int leaf) const { return is_shared(leaf) ? 2 * leaf : leaf + shared_; }
  // The rank that stands for a run of leaves: the root if that is among them, or else the first. A
  // negative root is none.
  int holder_of(int first_leaf, int leaves, int root) const {
    const int first = first_rank_of(first_leaf);
    return root >= first && root < first_rank_of(first_leaf + leaves) ? root : first;
  }

 private:
  int leaves_;
  int shared_;
};

// Combines the whole tree here. `operand` gives the base of a rank's data, which is laid out like
// `result`, and one of which may be the result's own base.
void combine_ranks(int ranks, FunctionRef<const void*(int)> operand, const Buffer& result,
                   const Reducer& reducer);

// The same for a scan at `rank`, in the order of the scan by messages. An exclusive one must have
// a lower rank.
void combine_prefix(int rank, bool is_exclusive, FunctionRef<const void*(int)> operand,
                    const Buffer& result, const Reducer& reducer);

}  // namespace tagline::coll
