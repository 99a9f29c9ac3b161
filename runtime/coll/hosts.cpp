#include "runtime/coll/hosts.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/base/settings.hpp"
#include "runtime/transport/directory.hpp"

namespace tagline::coll {
namespace {

std::pair<int, std::int64_t> host_key(const Comm& comm, int rank) {
  const ProcessId process = comm.group().process(rank);
  const std::int64_t run = comm.services().settings.number(Setting::coll_host_size);
  return {comm.transport().host_of(process),
          run > 0 ? comm.transport().directory().name_of(process).rank / run : 0};
}

}  // namespace

Ref<const Hosts> Hosts::of(const Comm& comm) {
  const auto first = host_key(comm, 0);
  for (int rank = 1; rank < comm.size(); ++rank) {
    if (host_key(comm, rank) != first) return make<Hosts>(comm);
  }
  return nullptr;
}

Hosts::Hosts(const Comm& comm) : host_of_(comm.size()), ranks_(comm.size()), starts_(1) {
  std::map<std::pair<int, std::int64_t>, int> numbers;
  for (int rank = 0; rank < comm.size(); ++rank) {
    const auto [known, is_new] = numbers.try_emplace(host_key(comm, rank), count());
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

}  // namespace tagline::coll
