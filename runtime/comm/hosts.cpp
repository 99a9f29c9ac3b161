#include "runtime/comm/hosts.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "runtime/base/settings.hpp"

namespace tagline {

const Hosts& Hosts::make_for(const Comm& comm) {
  comm.group().hosts = make<Hosts>(comm, comm.services().settings.number(Setting::coll_host_size));
  return *comm.group().hosts;
}

Hosts::Hosts(const Comm& comm, std::int64_t run) : smallest_(comm.size()) {
  if (run > 0 || !follow_blocks(comm)) ask_for_each_rank(comm, run);
  const auto note = [&](int size) {
    smallest_ = std::min(smallest_, size);
    largest_ = std::max(largest_, size);
  };
  const RankRuns starts = starts_.runs();
  int previous = 0;
  for (const RankRun& even : starts.all()) {
    if (even.first > 0) note(even.first - previous);
    if (even.count > 1) note(even.stride);
    previous = even.last();
  }
}

// Where the job fills one host after another and the communicator keeps its order, whole blocks of
// hosts are taken at a time.
bool Hosts::follow_blocks(const Comm& comm) {
  if (!comm.group().processes().is_ascending()) return false;
  const RankRuns members = comm.group().processes().runs();
  RankRuns starts;
  int first_rank = 0;
  std::int64_t next_host = 0;  // The first process after the host that was seen last.
  for (const RankRun& run : members.all()) {
    const auto members_before = [&](std::int64_t process) {
      return static_cast<int>(
          std::min<std::int64_t>(run.count, (process - run.first + run.stride - 1) / run.stride));
    };
    for (int i = 0; i < run.count;) {
      const auto block = comm.transport().directory().block_of(run[i]);
      if (!block) return false;
      if (run[i] >= next_host) starts.append(first_rank + i);
      i = members_before(block->end_of_host(run[i]));
      if (run.stride > block->ranks_each || block->ranks_each % run.stride == 0) {
        const int each = std::max(block->ranks_each / run.stride, 1);
        const int end = std::max(i, members_before(block->end));
        starts.append({first_rank + i, each, (end - i + each - 1) / each});
        i = end;
      }
      next_host = block->end_of_host(run[i - 1]);
    }
    first_rank += run.count;
  }
  leaders_ = RankList(starts);
  starts.append(comm.size());
  starts_ = RankList(starts);
  ranks_ = RankList(RankRun{0, 1, comm.size()});
  return true;
}

void Hosts::ask_for_each_rank(const Comm& comm, std::int64_t run) {
  const Directory& directory = comm.transport().directory();
  std::map<std::pair<int, std::int64_t>, int> numbers;
  std::vector<int> host_of(comm.size());
  std::vector<int> starts(1);
  RankRuns leaders;
  for (int rank = 0; rank < comm.size(); ++rank) {
    const ProcessId process = comm.group().process(rank);
    const auto [known, is_new] = numbers.try_emplace(
        {directory.host_of(process), run > 0 ? directory.name_of(process).rank / run : 0},
        static_cast<int>(numbers.size()));
    if (is_new) {
      leaders.append(rank);
      starts.push_back(0);
    }
    host_of[rank] = known->second;
    ++starts[known->second + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  leaders_ = RankList(leaders);
  starts_ = RankList(starts);
  std::vector<int> ranks(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) ranks[starts[host_of[rank]]++] = rank;
  ranks_ = RankList(ranks);
  if (!keep_rank_order()) host_of_ = RankList(host_of);
}

int Hosts::place_of(int rank) const {
  const int host = host_of(rank);
  if (keep_rank_order()) return rank - starts_[host];
  return *std::ranges::partition_point(std::views::iota(0, size_of(host)),
                                       [&](int place) { return rank_at(host, place) < rank; });
}

}  // namespace tagline
