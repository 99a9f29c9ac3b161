#include "runtime/comm/hosts.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tagline {
namespace {

std::pair<int, std::int64_t> host_key(const Comm& comm, int rank, std::int64_t run) {
  const Directory& directory = comm.transport().directory();
  const ProcessId process = comm.group().process(rank);
  return {directory.host_of(process), run > 0 ? directory.name_of(process).rank / run : 0};
}

}  // namespace

bool Hosts::are_one(const Comm& comm, std::int64_t run) {
  const auto first = host_key(comm, 0, run);
  for (int rank = 1; rank < comm.size(); ++rank) {
    if (host_key(comm, rank, run) != first) return false;
  }
  return true;
}

Hosts::Hosts(const Comm& comm, std::int64_t run)
    : host_of_(comm.size()), ranks_(comm.size()), starts_(1) {
  std::map<std::pair<int, std::int64_t>, int> numbers;
  for (int rank = 0; rank < comm.size(); ++rank) {
    const auto [known, is_new] = numbers.try_emplace(host_key(comm, rank, run), count());
    if (is_new) {
      leaders_.push_back(rank);
      starts_.push_back(0);
    }
    host_of_[rank] = known->second;
    ++starts_[known->second + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<int> next = starts_;
  for (int rank = 0; rank < comm.size(); ++rank) ranks_[next[host_of_[rank]]++] = rank;
  keep_rank_order_ = std::is_sorted(ranks_.begin(), ranks_.end());
}

int Hosts::place_of(int rank) const {
  const auto ranks = ranks_on(host_of(rank));
  return static_cast<int>(std::lower_bound(ranks.begin(), ranks.end(), rank) - ranks.begin());
}

}  // namespace tagline
