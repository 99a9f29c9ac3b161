// How the ranks of a communicator are spread over hosts. A host's lowest rank is its leader, and
// hosts are numbered in the order of their leaders.
#pragma once

#include <span>
#include <vector>

#include "runtime/comm/comm.hpp"

namespace tagline {

class Hosts final : public Object {
 public:
  // With a `run`, each that many consecutive ranks of a job count as a host of their own.
  explicit Hosts(const Comm& comm, std::int64_t run = 0);
  static bool are_one(const Comm& comm, std::int64_t run = 0);

  int count() const { return static_cast<int>(leaders_.size()); }
  // Whether any host has several ranks.
  bool have_two_levels() const { return leaders_.size() < ranks_.size(); }
  // Whether each host's ranks are consecutive.
  bool keep_rank_order() const { return keep_rank_order_; }

  std::span<const int> leaders() const { return leaders_; }
  // All ranks, host after host, and where a host's begin in that list.
  std::span<const int> ranks() const { return ranks_; }
  int start_of(int host) const { return starts_[host]; }
  std::span<const int> ranks_on(int host) const {
    return ranks().subspan(starts_[host], starts_[host + 1] - starts_[host]);
  }
  int host_of(int rank) const { return host_of_[rank]; }
  // Among the ranks of its host.
  int place_of(int rank) const;

 private:
  std::vector<int> host_of_;
  std::vector<int> leaders_;
  std::vector<int> ranks_;
  std::vector<int> starts_;
  bool keep_rank_order_;
};

}  // namespace tagline
