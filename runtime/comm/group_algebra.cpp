#include "runtime/comm/group_algebra.hpp"

#include "runtime/base/error.hpp"

namespace tagline {
namespace {

// The members of `group` that are in `other`, or those that are not.
std::vector<ProcessId> sift(const Group& group, const Group& other, bool wants_common) {
  std::vector<ProcessId> members = group.members();
  std::erase_if(members, [&](ProcessId process) {
    return (other.rank_of(process) != Group::no_rank) != wants_common;
  });
  return members;
}

std::vector<bool> mark(const Group& group, std::span<const int> ranks) {
  std::vector<bool> is_named(group.size());
  for (const int rank : ranks) {
    if (rank < 0 || rank >= group.size()) {
      fail(ErrorClass::rank, "rank ", rank, " is outside the group of ", group.size(), " ranks");
    }
    if (is_named[rank]) fail(ErrorClass::rank, "rank ", rank, " is named twice");
    is_named[rank] = true;
  }
  return is_named;
}

}  // namespace

Likeness compare(const Group& left, const Group& right) {
  if (left.size() != right.size()) return Likeness::different;
  if (&left == &right || left.processes().runs() == right.processes().runs())
    return Likeness::same_order;
  return sift(left, right, false).empty() ? Likeness::same_members : Likeness::different;
}

Ref<const Group> union_of(const Group& left, const Group& right) {
  // MPI_GROUP_EMPTY belongs to no session.
  if (left.size() == 0) return &right;
  std::vector<ProcessId> members = left.members();
  for (const ProcessId process : sift(right, left, false)) members.push_back(process);
  return left.derive(members);
}

Ref<const Group> intersection_of(const Group& left, const Group& right) {
  return left.derive(sift(left, right, true));
}

Ref<const Group> difference_of(const Group& left, const Group& right) {
  return left.derive(sift(left, right, false));
}

Ref<const Group> including(const Group& group, std::span<const int> ranks) {
  mark(group, ranks);
  std::vector<ProcessId> members;
  members.reserve(ranks.size());
  for (const int rank : ranks) members.push_back(group.process(rank));
  return group.derive(members);
}

Ref<const Group> excluding(const Group& group, std::span<const int> ranks) {
  const std::vector<bool> is_named = mark(group, ranks);
  std::vector<ProcessId> members;
  for (int rank = 0; rank < group.size(); ++rank) {
    if (!is_named[rank]) members.push_back(group.process(rank));
  }
  return group.derive(members);
}

}  // namespace tagline
