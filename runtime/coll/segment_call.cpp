// Announcing a call in a segment, and waiting for the other ranks.
#include <cstring>

#include "runtime/base/text.hpp"
#include "runtime/coll/segment.hpp"

namespace tagline::coll {

// It announces the call just as Call would, so the other rank may be on either path, and this one
// may start over. A rank's third pair cell replaces its first, which the other is done with by
// then.
const std::byte* Segment::exchange_in_pair(Kind kind, std::uint32_t sequence, const void* data,
                                           std::int64_t bytes) {
  const std::uint32_t number = calls_ + 1;
  const Position call = Position{number} << 32;
  const Position room = Position{number + 1 - cells} << 32;
  if (!uses_pair_cells_ || number % calls_between_sweeps == 0 || !reaches(all_have_read_, room))
    return nullptr;

  std::byte padded[pair_bytes] = {};
  if (bytes == pair_bytes) {
    std::memcpy(padded, data, pair_bytes);
  } else if (bytes > 0) {
    std::memcpy(padded, data, bytes);
  }
  const std::uint64_t stamp =
      call | (sequence & 0xffff) << 16 | static_cast<unsigned>(kind) << 8 | (bytes + 1);
  PairCell& mine = common_->pair_cells[rank_][pair_cells_written_++ % 2];
  std::memcpy(mine.data, padded, pair_bytes);
  mine.stamp.store(stamp, std::memory_order_release);
  Cell& cell = slots_[rank_].ring[number % cells];
  cell.header = {bytes, 0, no_root, sequence, kind};
  std::memcpy(cell.data, padded, pair_bytes);
  publish(cell.call, call);

  for (int spin = 0; spin < spins; ++spin) {
    for (const PairCell& theirs : common_->pair_cells[1 - rank_]) {
      if (theirs.stamp.load(std::memory_order_acquire) != stamp) continue;
      calls_ = number;
      all_have_read_ = call;
      return theirs.data;
    }
  }
  return nullptr;
}

void Segment::Call::announce(std::int64_t length, std::int32_t unit) {
  header_ = {x_.has_failed() ? -1 : length, unit, x_.root(), x_.sequence(), x_.kind()};
  Cell& cell = cell_of(segment_.rank_);
  cell.header = header_;
  segment_.publish(cell.call, at(0));
}

// What few calls write must not grow so old that, once the call numbers wrap, it looks new.
void Segment::Call::sweep() {
  for (const Stage stage : {written, combined}) {
    slot().done[stage].value.store(at(0, 1), std::memory_order_release);
  }
  for (PairCell& cell : segment_.common_->pair_cells[segment_.rank_ % 2]) {
    cell.stamp.store(0, std::memory_order_relaxed);
  }
}

bool Segment::Call::agrees_with(int source) {
  // Whoever has announced this call has read all of the earlier ones.
  if (source == everyone && !reaches(segment_.all_have_read_, at(0)))
    segment_.all_have_read_ = at(0);
  const int end = source == everyone ? segment_.size_ : source + 1;
  for (int rank = std::max(source, 0); rank < end; ++rank) {
    if (rank == segment_.rank_) continue;
    const Header& theirs = cell_of(rank).header;
    if (theirs.length != header_.length || theirs.unit != header_.unit ||
        theirs.root != header_.root || theirs.sequence != header_.sequence ||
        theirs.kind != header_.kind) [[unlikely]] {
      note_difference(x_.rank_in_comm(rank), theirs);
    }
  }
  return !x_.has_failed();
}

void Segment::Call::note_difference(int rank, const Header& theirs) {
  const std::string who = text("on ", x_.comm().label(), ", rank ", rank);
  if (theirs.sequence != header_.sequence || theirs.kind != header_.kind) {
    x_.note_failure(ErrorClass::other,
                    text("the ranks call different collectives: ", who, " has ",
                         name_of(theirs.kind), " as call ", theirs.sequence + 1, ", and this rank ",
                         name_of(header_.kind), " as call ", header_.sequence + 1));
  } else if (theirs.root != header_.root) {
    x_.note_failure(ErrorClass::root,
                    text(who, " gave root ", theirs.root, ", and this rank root ", header_.root));
  } else if (theirs.length < 0) {
    x_.note_failure(ErrorClass::truncate, text(who, " found that the ranks' lengths differ"));
  } else if (theirs.length != header_.length) {
    x_.note_disagreement(theirs.length, header_.length);
  } else {
    x_.note_failure(ErrorClass::type, text(who, " reduces elements of ", theirs.unit,
                                           " bytes, and this rank of ", header_.unit));
  }
}

void Segment::Call::begin_wait(Stage stage, Position target, int source) {
  stage_ = stage;
  target_ = target;
  least_ = at(0, 1);
  first_ = std::max(source, 0);
  end_ = source == everyone ? segment_.size_ : source + 1;
  int spin = may_spin() ? spins : 0;
  while (spin > 0 && !is_over()) --spin;
}

Segment::Position Segment::Call::position_of(int rank) const {
  const auto& counter =
      stage_ == announced ? cell_of(rank).call : segment_.slots_[rank].done[stage_].value;
  return counter.load(std::memory_order_acquire);
}

bool Segment::Call::is_over() {
  for (; first_ < end_; ++first_) {
    if (first_ == segment_.rank_) continue;
    const Position position = position_of(first_);
    if (!reaches(position, target_)) return false;
    if (reaches(least_, position)) least_ = position;
  }
  if (stage_ == read) segment_.all_have_read_ = least_;
  return true;
}

void Segment::Call::describe(Needs& needs) const {
  for (int rank = first_; rank < end_; ++rank) {
    if (rank != segment_.rank_ && !reaches(position_of(rank), target_)) {
      needs.items.push_back(x_.need_of(rank));
    }
  }
}

}  // namespace tagline::coll
