// Contexts. Each process gives each communicator an aligned, power-of-two range of its own 32-bit
// space, with one number for each rank that can send to it, and tells those ranks the range's base.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/hints.hpp"
#include "runtime/comm/rank_list.hpp"

namespace tagline {

class Comm;
class ContextSpace;

// Where a range starts. The low 32 bits are its base, and the rest counts the laps around the
// space.
using ContextPosition = std::uint64_t;

class ContextRange {
 public:
  ContextRange(ContextRange&& other) noexcept;
  ContextRange& operator=(ContextRange&& other) noexcept;
  ~ContextRange();

  ContextPosition position() const { return position_; }
  std::uint32_t base() const { return static_cast<std::uint32_t>(position_); }
  // The bits in which the range's numbers differ.
  std::uint32_t rank_mask() const { return rank_mask_; }
  // Whether an earlier communicator may have left messages in it.
  bool may_be_used() const { return position_ >> 32 != 0; }
  void set_owner(Comm& owner);

 private:
  friend class ContextSpace;
  ContextRange(ContextSpace& space, ContextPosition position, std::uint32_t rank_mask)
      : space_(&space), position_(position), rank_mask_(rank_mask) {}

  ContextSpace* space_;
  ContextPosition position_;
  std::uint32_t rank_mask_;
};

// Hands ranges out at a cursor that only moves on, so that a freed range comes back a lap later.
class ContextSpace {
 public:
  ContextSpace();
  ContextSpace(const ContextSpace&) = delete;
  ContextSpace& operator=(const ContextSpace&) = delete;
  ~ContextSpace();

  // Throws if every range of that size is taken.
  ContextRange reserve(int senders);
  // Moves the cursor past a peer's range, so that both are likely to pick the same one next.
  void skip_past(ContextPosition position, std::uint32_t rank_mask);
  // Null if no communicator's range holds the context.
  const Comm* owner_of(std::uint32_t context) const;
  // Every communicator that exists.
  std::vector<Comm*> owners() const;

  std::size_t ranges_in_use() const;

 private:
  friend class ContextRange;
  struct Taken;

  ContextPosition cursor_ = 0;
  Taken* taken_;
};

// The bases of the ranges that a communicator's peers reserved. Equal ones are stored once.
class PeerBases {
 public:
  explicit PeerBases(std::uint32_t common) : common_(common) {}
  explicit PeerBases(const RankRuns& bases);

  std::uint32_t of(int peer) const { return usually(are_equal_) ? common_ : each_[peer]; }

 private:
  std::uint32_t common_ = 0;
  bool are_equal_ = true;
  RankList each_;
};

}  // namespace tagline
