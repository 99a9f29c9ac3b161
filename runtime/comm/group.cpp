#include "runtime/comm/group.hpp"

#include <algorithm>
#include <numeric>

namespace tagline {
namespace {

int index_in(const RankRun& run, ProcessId process) {
  const int index = (process - run.first) / run.stride;
  return index >= 0 && index < run.count && run[index] == process ? index : Group::no_rank;
}

}  // namespace

Group::Group(RankList members, ProcessId self, Ref<Session> session)
    : members_(std::move(members)), self_(self), session_(std::move(session)) {
  const RankRuns runs = members_.runs();
  int start = 0;
  for (const RankRun& run : runs.all()) {
    if (const int index = index_in(run, self); index != no_rank) rank_ = start + index;
    start += run.count;
  }
}

Group::Group(ProcessId first, int size, ProcessId self, Ref<Session> session)
    : Group(RankList(RankRun{first, 1, size}), self, std::move(session)) {}

Group::Group(const std::vector<ProcessId>& members, ProcessId self, Ref<Session> session)
    : Group(RankList(members), self, std::move(session)) {}

Ref<const Group> Group::derive(const std::vector<ProcessId>& members) const {
  return make<Group>(members, self_, session_);
}

Ref<const Group> Group::select(const RankRuns& ranks) const {
  RankRuns chosen;
  for (const RankRun& run : ranks.all()) {
    if (const RankRun* even = members_.as_run()) {
      chosen.append({process(run.first), run.stride * even->stride, run.count});
    } else {
      for (int i = 0; i < run.count; ++i) chosen.append(process(run[i]));
    }
  }
  return make<Group>(RankList(chosen), self_, session_);
}

int Group::rank_of(ProcessId process) const {
  if (const RankRun* even = members_.as_run()) return index_in(*even, process);
  if (members_.is_ascending()) {
    const int rank = members_.count_up_to(process) - 1;
    return rank >= 0 && members_[rank] == process ? rank : no_rank;
  }
  if (ranks_by_process_.empty()) {
    ranks_by_process_.resize(size());
    std::iota(ranks_by_process_.begin(), ranks_by_process_.end(), 0);
    std::sort(ranks_by_process_.begin(), ranks_by_process_.end(),
              [&](int left, int right) { return members_[left] < members_[right]; });
  }
  const auto found = std::partition_point(ranks_by_process_.begin(), ranks_by_process_.end(),
                                          [&](int rank) { return members_[rank] < process; });
  return found != ranks_by_process_.end() && members_[*found] == process ? *found : no_rank;
}

std::vector<ProcessId> Group::members() const {
  std::vector<ProcessId> all(size());
  for (int rank = 0; rank < size(); ++rank) all[rank] = process(rank);
  return all;
}

}  // namespace tagline
