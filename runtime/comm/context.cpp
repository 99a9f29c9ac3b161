#include "runtime/comm/context.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "runtime/base/error.hpp"

namespace tagline {

namespace {

struct Use {
  std::uint32_t base;
  Comm* owner = nullptr;
};

}  // namespace

// The ranges in use, by their last number.
struct ContextSpace::Taken : std::map<std::uint32_t, Use> {};

ContextRange::ContextRange(ContextRange&& other) noexcept
    : space_(std::exchange(other.space_, nullptr)),
      position_(other.position_),
      rank_mask_(other.rank_mask_) {}

ContextRange& ContextRange::operator=(ContextRange&& other) noexcept {
  std::swap(space_, other.space_);
  std::swap(position_, other.position_);
  std::swap(rank_mask_, other.rank_mask_);
  return *this;
}

ContextRange::~ContextRange() {
  if (space_) space_->taken_->erase(base() + rank_mask_);
}

void ContextRange::set_owner(Comm& owner) {
  space_->taken_->at(base() + rank_mask_).owner = &owner;
}

ContextSpace::ContextSpace() : taken_(new Taken) {}

ContextSpace::~ContextSpace() { delete taken_; }

ContextRange ContextSpace::reserve(int senders) {
  const std::uint32_t mask = std::bit_ceil(static_cast<std::uint32_t>(std::max(senders, 1))) - 1;
  const ContextPosition give_up = cursor_ + (ContextPosition{1} << 32) + mask;
  for (ContextPosition position = cursor_; position <= give_up;) {
    position = (position + mask) & ~ContextPosition{mask};
    const auto base = static_cast<std::uint32_t>(position);
    const auto next = taken_->lower_bound(base);
    if (next != taken_->end() && next->second.base <= base + mask) {
      position += ContextPosition{next->first - base} + 1;
      continue;
    }
    taken_->emplace_hint(next, base + mask, Use{base});
    cursor_ = position + mask + 1;
    return {*this, position, mask};
  }
  fail(ErrorClass::other, "too many communicators of ", senders, " ranks exist; free some");
}

void ContextSpace::skip_past(ContextPosition position, std::uint32_t rank_mask) {
  cursor_ = std::max(cursor_, position + rank_mask + 1);
}

const Comm* ContextSpace::owner_of(std::uint32_t context) const {
  const auto range = taken_->lower_bound(context);
  return range != taken_->end() && range->second.base <= context ? range->second.owner : nullptr;
}

std::vector<Comm*> ContextSpace::owners() const {
  std::vector<Comm*> all;
  for (const auto& [last, use] : *taken_) {
    if (use.owner) all.push_back(use.owner);
  }
  return all;
}

std::size_t ContextSpace::ranges_in_use() const { return taken_->size(); }

PeerBases::PeerBases(const RankRuns& bases) : each_(bases) {
  const RankRun* run = each_.as_run();
  are_equal_ = run && (run->count == 1 || run->stride == 0);
  if (are_equal_) common_ = run->first;
}

}  // namespace tagline
