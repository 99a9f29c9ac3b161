// An ordered set of processes.
#pragma once

#include <vector>

#include "runtime/base/object.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/comm/rank_list.hpp"

namespace tagline {

class Hosts;
class Session;

class Group final : public Object {
 public:
  static constexpr int no_rank = -1;

  // `self` is this process, member or not.
  Group(RankList members, ProcessId self, Ref<Session> session = nullptr);
  Group(ProcessId first, int size, ProcessId self, Ref<Session> session = nullptr);
  Group(const std::vector<ProcessId>& members, ProcessId self, Ref<Session> session = nullptr);

  // A group of the same session as this one.
  Ref<const Group> derive(const std::vector<ProcessId>& members) const;
  // The same, of these ranks of this one.
  Ref<const Group> select(const RankRuns& ranks) const;
  // The session that it comes from. Null in the world model.
  const Ref<Session>& session() const { return session_; }

  int size() const { return members_.size(); }
  // This process's rank, or no_rank.
  int rank() const { return rank_; }
  ProcessId process(int rank) const { return members_[rank]; }
  // no_rank for a process that is not a member.
  int rank_of(ProcessId process) const;
  const RankList& processes() const { return members_; }
  std::vector<ProcessId> members() const;

  mutable Ref<const Hosts> hosts;  // Kept by Hosts::of().

 private:
  RankList members_;
  int rank_ = no_rank;
  ProcessId self_;
  Ref<Session> session_;
  mutable std::vector<int> ranks_by_process_;  // Sorted on the first search of a shuffled group.
};

}  // namespace tagline
