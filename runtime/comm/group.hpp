// An ordered set of processes.
#pragma once

#include <vector>

#include "runtime/base/hints.hpp"
#include "runtime/base/object.hpp"
#include "runtime/base/process_id.hpp"

namespace tagline {

class Session;

class Group final : public Object {
 public:
  static constexpr int no_rank = -1;

  // `self` is this process, member or not.
  Group(ProcessId first, int size, ProcessId self, Ref<Session> session = nullptr);
  // Members that are evenly spaced take no memory.
  Group(std::vector<ProcessId> members, ProcessId self, Ref<Session> session = nullptr);

  // A group of the same session as this one.
  Ref<const Group> derive(std::vector<ProcessId> members) const;
  // The session that it comes from. Null in the world model.
  const Ref<Session>& session() const { return session_; }

  int size() const { return size_; }
  // This process's rank, or no_rank.
  int rank() const { return rank_; }
  ProcessId process(int rank) const {
    return usually(members_.empty()) ? first_ + rank * stride_ : members_[rank];
  }
  // no_rank for a process that is not a member.
  int rank_of(ProcessId process) const;
  std::vector<ProcessId> members() const;

 private:
  Ref<Session> session_;
  ProcessId self_;
  int size_;
  int rank_ = no_rank;
  ProcessId first_ = 0;
  int stride_ = 1;
  std::vector<ProcessId> members_;
  mutable std::vector<int> ranks_by_process_;  // Sorted on the first search.
};

}  // namespace tagline
