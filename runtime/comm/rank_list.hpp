// Lists of ranks whose memory follows their pattern, and not their length.
#pragma once

#include <span>
#include <vector>

#include "runtime/base/hints.hpp"

namespace tagline {

// Evenly spaced numbers. The arithmetic wraps, so any 32 bits may stand for one.
struct RankRun {
  bool operator==(const RankRun&) const = default;
  int operator[](int index) const {
    return static_cast<int>(static_cast<unsigned>(first) + static_cast<unsigned>(index) * stride);
  }
  int last() const { return (*this)[count - 1]; }

  int first = 0;
  int stride = 1;
  int count = 0;
};

// A list in the making. Equal lists have equal runs, in whichever pieces they were appended.
class RankRuns {
 public:
  bool operator==(const RankRuns&) const = default;

  void append(int rank);
  void append(RankRun run);

  std::span<const RankRun> all() const { return runs_; }

 private:
  std::vector<RankRun> runs_;
};

class RankList {
 public:
  RankList() = default;
  explicit RankList(RankRun only);
  explicit RankList(const RankRuns& runs);
  explicit RankList(std::span<const int> ranks);

  int size() const { return whole_.count; }
  int operator[](int index) const {
    if (usually(is_even_)) return whole_[index];
    return each_.empty() ? look_up(index) : each_[index];
  }
  // Null unless the list is one run.
  const RankRun* as_run() const { return is_even_ ? &whole_ : nullptr; }
  RankRuns runs() const;

  bool is_ascending() const { return is_ascending_; }
  // Of an ascending list: how many are not above `rank`.
  int count_up_to(int rank) const;

 private:
  struct Piece {
    int start;
    RankRun run;
  };

  [[gnu::pure]] int look_up(int index) const noexcept;

  RankRun whole_;  // Only its count matters unless the list is even.
  bool is_even_ = true;
  bool is_ascending_ = true;
  // An uneven list has one of these.
  std::vector<int> each_;
  std::vector<Piece> pieces_;
};

}  // namespace tagline
