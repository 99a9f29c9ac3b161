// Making communicators from parts of another. All of this is collective over it, and gives null to
// the ranks that are left out.
#pragma once

#include "runtime/base/function_ref.hpp"
#include "runtime/construct/candidates.hpp"
#include "runtime/construct/entry_exchange.hpp"

namespace tagline::construct {

// A split in two steps, for callers that choose their part once they know all the colors.
class Split {
 public:
  // Whether a rank that has a color is in this rank's part. All in a part must choose alike.
  using Choice = FunctionRef<bool(int color)>;
  // The ranks that a part is chosen from. All that have a color must give the same.
  enum class Scope : std::uint8_t { same_color, same_host };

  Split(Comm& comm, Scope scope, int color, int key);

  // How many ranks of the local group would be in the part.
  int count(Choice belongs) const;
  // Once only. The part is ordered by key, and then by rank.
  Ref<Comm> form(Choice belongs);

 private:
  Task exchange(coll::Exchange& x, int key);
  RankRuns choose(bool is_remote, Choice belongs) const;

  Comm& comm_;
  Scope scope_;
  int color_;
  Ranges ranges_;
  // The ranks have either agreed on a range and exchanged candidates, or exchanged entries.
  std::vector<Candidates> candidates_;
  Entries entries_;
};

Ref<Comm> split(Comm& comm, int color, int key);

// MPI_Comm_create. In an intracommunicator, ranks may name different groups if those are disjoint.
Ref<Comm> restrict_to(Comm& comm, const Group& group);

// Throws ErrorClass::group if `group` has a member that the local group of `comm` has not.
void require_subgroup(const Comm& comm, const Group& group);

}  // namespace tagline::construct
