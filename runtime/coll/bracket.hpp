// The one order in which the algorithms combine the ranks' operands, so that all of them give the
// same bits. It is a knockout tournament with a power of two of seats. Each of the first seats is
// shared by two neighbouring ranks, which meet first. Operands always keep rank order.
#pragma once

#include <bit>

#include "runtime/base/function_ref.hpp"
#include "runtime/datatype/buffer.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline::coll {

class Bracket {
 public:
  explicit Bracket(int ranks)
      : seats_(static_cast<int>(std::bit_floor<unsigned>(ranks))), shared_(ranks - seats_) {}

  int seats() const { return seats_; }
  bool is_shared(int seat) const { return seat < shared_; }
  int seat_of(int rank) const { return rank < 2 * shared_ ? rank / 2 : rank - shared_; }
  int first_rank_of(int seat) const { return is_shared(seat) ? 2 * seat : seat + shared_; }

 private:
  int seats_;
  int shared_;
};

// Plays the whole bracket here. `operand` gives the base of a rank's data, which is laid out like
// `result`, and one of which may be the result's own base.
void combine_ranks(int ranks, FunctionRef<const void*(int)> operand, const Buffer& result,
                   const Reducer& reducer);

}  // namespace tagline::coll
