#include "runtime/comm/rank_list.hpp"

#include <algorithm>
#include <cstdint>

namespace tagline {
namespace {

// A search takes longer than an index, so runs must save much to be worth it.
constexpr int longest_plain_list = 1024;
constexpr int shortest_mean_run = 16;

RankRuns runs_of(std::span<const int> ranks) {
  RankRuns runs;
  for (const int rank : ranks) runs.append(rank);
  return runs;
}

}  // namespace

void RankRuns::append(int rank) {
  if (!runs_.empty() && runs_.back().count == 1)
    runs_.back().stride = static_cast<int>(static_cast<unsigned>(rank) - runs_.back().first);
  if (runs_.empty() || runs_.back()[runs_.back().count] != rank) runs_.push_back({rank, 1, 0});
  ++runs_.back().count;
}

// After three of its numbers, the last run is one that the others continue.
void RankRuns::append(RankRun run) {
  const int singly = std::min(run.count, 3);
  for (int i = 0; i < singly; ++i) append(run[i]);
  if (run.count > singly) runs_.back().count += run.count - singly;
}

RankList::RankList(RankRun only)
    : whole_{only.first, only.count > 1 ? only.stride : 1, only.count},
      is_ascending_(whole_.stride > 0) {}

RankList::RankList(std::span<const int> ranks) : RankList(runs_of(ranks)) {}

RankList::RankList(const RankRuns& runs)
    : RankList(runs.all().empty() ? RankRun() : runs.all()[0]) {
  const std::span<const RankRun> all = runs.all();
  if (all.size() <= 1) return;
  is_even_ = false;
  for (std::size_t i = 1; i < all.size(); ++i) {
    whole_.count += all[i].count;
    is_ascending_ &= all[i].stride > 0 && all[i].first > all[i - 1].last();
  }
  if (size() <= longest_plain_list || size() / std::ssize(all) < shortest_mean_run) {
    each_.reserve(size());
    for (const RankRun& run : all) {
      for (int i = 0; i < run.count; ++i) each_.push_back(run[i]);
    }
    return;
  }
  pieces_.reserve(all.size());
  int start = 0;
  for (const RankRun& run : all) {
    pieces_.push_back({start, run});
    start += run.count;
  }
}

int RankList::look_up(int index) const noexcept {
  const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_, index, {}, &Piece::start));
  return piece.run[index - piece.start];
}

RankRuns RankList::runs() const {
  RankRuns all = runs_of(each_);
  if (is_even_) all.append(whole_);
  for (const Piece& piece : pieces_) all.append(piece.run);
  return all;
}

int RankList::count_up_to(int rank) const {
  const auto count_in = [&](const RankRun& run) {
    if (rank < run.first) return 0;
    return static_cast<int>(
        std::min<std::int64_t>(std::int64_t{rank - run.first} / run.stride + 1, run.count));
  };
  if (is_even_) return count_in(whole_);
  if (!each_.empty())
    return static_cast<int>(std::ranges::upper_bound(each_, rank) - each_.begin());
  const auto after = std::ranges::upper_bound(pieces_, rank, {},
                                              [](const Piece& piece) { return piece.run.first; });
  return after == pieces_.begin() ? 0 : std::prev(after)->start + count_in(std::prev(after)->run);
}

}  // namespace tagline
