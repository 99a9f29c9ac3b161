// How the ranks of a communicator are spread over hosts. A host's lowest rank is its leader, and
// hosts are numbered in the order of their leaders.
#pragma once

#include "runtime/comm/comm.hpp"

namespace tagline {

class Hosts final : public Object {
 public:
  // As the collectives see them: TAGLINE_COLL_HOST_SIZE may cut a host into several. Communicators
  // with one group share it.
  static const Hosts& of(const Comm& comm) {
    return comm.group().hosts ? *comm.group().hosts : make_for(comm);
  }
  // With a `run`, each that many consecutive ranks of a job count as a host of their own.
  explicit Hosts(const Comm& comm, std::int64_t run = 0);
  static bool are_one(const Comm& comm) { return Hosts(comm).count() == 1; }

  int count() const { return leaders_.size(); }
  // The fewest and the most ranks on a host.
  int smallest() const { return smallest_; }
  int largest() const { return largest_; }
  // Whether there are several, and any has several ranks.
  bool have_two_levels() const { return count() > 1 && largest_ > 1; }
  // Whether each host's ranks are consecutive.
  bool keep_rank_order() const { return ranks_.is_ascending(); }

  const RankList& leaders() const { return leaders_; }
  // All ranks, host after host, and where each host's begin in that list and the last one's end.
  const RankList& ranks() const { return ranks_; }
  const RankList& starts() const { return starts_; }
  int size_of(int host) const { return starts_[host + 1] - starts_[host]; }
  int rank_at(int host, int place) const { return ranks_[starts_[host] + place]; }
  int host_of(int rank) const {
    return keep_rank_order() ? starts_.count_up_to(rank) - 1 : host_of_[rank];
  }
  // Among the ranks of its host.
  int place_of(int rank) const;

 private:
  static const Hosts& make_for(const Comm& comm);
  bool follow_blocks(const Comm& comm);
  void ask_for_each_rank(const Comm& comm, std::int64_t run);

  RankList leaders_;
  RankList ranks_;
  RankList starts_;
  RankList host_of_;  // Needed only if the ranks are out of order.
  int smallest_;
  int largest_ = 0;
};

}  // namespace tagline
