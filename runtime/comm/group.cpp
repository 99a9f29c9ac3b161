#include "runtime/comm/group.hpp"

#include <algorithm>
#include <numeric>

namespace tagline {

Group::Group(ProcessId first, int size, ProcessId self, Ref<Session> session)
    : session_(std::move(session)), self_(self), size_(size), first_(first) {
  rank_ = rank_of(self);
}

Group::Group(std::vector<ProcessId> members, ProcessId self, Ref<Session> session)
    : session_(std::move(session)), self_(self), size_(static_cast<int>(members.size())) {
  if (size_ > 0) first_ = members[0];
  if (size_ > 1) stride_ = members[1] - members[0];
  const auto own = std::find(members.begin(), members.end(), self);
  if (own != members.end()) rank_ = static_cast<int>(own - members.begin());
  const auto is_uneven = [&](ProcessId left, ProcessId right) { return right - left != stride_; };
  if (std::adjacent_find(members.begin(), members.end(), is_uneven) != members.end()) {
    members_ = std::move(members);
  }
}

Ref<const Group> Group::derive(std::vector<ProcessId> members) const {
  return make<Group>(std::move(members), self_, session_);
}

int Group::rank_of(ProcessId process) const {
  if (members_.empty()) {
    const int rank = (process - first_) / stride_;
    return rank >= 0 && rank < size_ && first_ + rank * stride_ == process ? rank : no_rank;
  }
  if (ranks_by_process_.empty()) {
    ranks_by_process_.resize(size_);
    std::iota(ranks_by_process_.begin(), ranks_by_process_.end(), 0);
    std::sort(ranks_by_process_.begin(), ranks_by_process_.end(),
              [&](int left, int right) { return members_[left] < members_[right]; });
  }
  const auto found = std::partition_point(ranks_by_process_.begin(), ranks_by_process_.end(),
                                          [&](int rank) { return members_[rank] < process; });
  return found != ranks_by_process_.end() && members_[*found] == process ? *found : no_rank;
}

std::vector<ProcessId> Group::members() const {
  std::vector<ProcessId> all(size_);
  for (int rank = 0; rank < size_; ++rank) all[rank] = process(rank);
  return all;
}

}  // namespace tagline
