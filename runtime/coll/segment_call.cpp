// Announcing a call in a segment, and waiting for the other ranks.
#include "runtime/base/text.hpp"
#include "runtime/coll/segment.hpp"

namespace tagline::coll {

inline void Segment::announce(std::uint32_t number, const Header& header) {
  Cell& cell = cell_of(rank_, number);
  cell.header = header;
  publish(cell.call, Position{number} << 32);
  prefetch_to_write(reinterpret_cast<const std::byte&>(cell_of(rank_, number + 1)));
}

// It announces the call just as Call would, so the other ranks may be on either path, and this one
// may start over. A rank's third pair cell replaces its first, which the other is done with by
// then.
bool Segment::try_shortcut(Kind kind, std::uint32_t& sequence, const Buffer& data) {
  const std::int64_t bytes = data.bytes();
  const std::uint32_t number = calls_ + 1;
  const Position call = Position{number} << 32;
  if (!admits_shortcut(bytes) || !tiers.empty() || services_.progress.is_crowded()) return false;

  const bool is_pair = size_ == 2 && bytes <= pair_bytes;
  const std::uint64_t stamp =
      call | (sequence & 0xffff) << 16 | static_cast<unsigned>(kind) << 8 | (bytes + 1);
  if (is_pair) {
    PairCell& mine = common_->pair_cells[rank_][pair_cells_written_++ % 2];
    pack(data, 0, mine.data, bytes);
    mine.stamp.store(stamp, std::memory_order_release);
  }
  pack(data, 0, cell_of(rank_, number).data, bytes);
  const Header header{bytes, 0, no_root, sequence, kind};
  announce(number, header);

  pair_data_ = nullptr;
  for (int spin = 0, rank = 0;; ++spin) {
    if (spin == spins + size_) return false;
    if (rank == rank_) ++rank;
    if (rank == size_) break;
    if (is_pair) {
      for (const PairCell& theirs : common_->pair_cells[rank]) {
        if (theirs.stamp.load(std::memory_order_acquire) == stamp) pair_data_ = theirs.data;
      }
      if (pair_data_) break;
    } else if (cell_of(rank, number).call.load(std::memory_order_acquire) == call) {
      if (cell_of(rank++, number).header != header) return false;
    }
  }
  ++sequence;
  calls_ = number;
  all_have_read_ = call;
  return true;
}

void Segment::Call::announce(std::int64_t length, std::int32_t unit) {
  length_ = x_.has_failed() ? -1 : length;
  unit_ = unit;
  segment_.announce(number_, header());
  if (is_one_way_) segment_.prefetch_later_cell(segment_.rank_, number_, length);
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

void Segment::Call::give_up() {
  segment_.common_->is_given_up.value.store(1);
  x_.stop_if_lost();
}

bool Segment::Call::agrees_with(int source, bool lengths_may_differ) {
  for_each(source, [&](int rank) {
    const Header& theirs = cell_of(rank).header;
    if (is_one_way_) segment_.prefetch_later_cell(rank, number_, theirs.length);
    Header expected = header();
    if (lengths_may_differ && theirs.length >= 0) expected.length = theirs.length;
    if (rarely(theirs != expected)) note_difference(x_.rank_in_comm(rank), theirs);
  });
  return !x_.has_failed();
}

void Segment::Call::note_difference(int rank, const Header& theirs) {
  const Header own = header();
  const std::string who = text("on ", x_.comm().label(), ", rank ", rank);
  if (theirs.sequence != own.sequence || theirs.kind != own.kind) {
    x_.note_failure(ErrorClass::other,
                    text("the ranks call different collectives: ", who, " has ",
                         name_of(theirs.kind), " as call ", theirs.sequence + 1, ", and this rank ",
                         name_of(own.kind), " as call ", own.sequence + 1));
  } else if (theirs.root != own.root) {
    x_.note_failure(ErrorClass::root,
                    text(who, " gave root ", theirs.root, ", and this rank root ", own.root));
  } else if (theirs.length < 0) {
    x_.note_failure(ErrorClass::truncate, text(who, " found that the ranks' lengths differ"));
  } else if (theirs.length != own.length) {
    x_.note_disagreement(theirs.length, own.length);
  } else {
    x_.note_failure(ErrorClass::type, text(who, " reduces elements of ", theirs.unit,
                                           " bytes, and this rank of ", own.unit));
  }
}

void Segment::Call::begin_wait(Stage stage, Position target, int source) {
  stage_ = stage;
  target_ = target;
  least_ = at(0, 1);
  first_ = std::max(source, 0);
  end_ = segment_.end_of(source);
  is_for_everyone_ = source == everyone;
  int spin = may_spin() ? spins : 0;
  while (spin > 0 && !is_over()) --spin;
}

Segment::Position Segment::Call::position_of(int rank) const {
  const auto& counter = stage_ == announced ? segment_.cell_of(rank, target_ >> 32).call
                                            : segment_.slots_[rank].done[stage_].value;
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
  // Whoever has announced a call has read all of the earlier ones.
  if (stage_ == announced && is_for_everyone_ && !reaches(segment_.all_have_read_, target_))
    segment_.all_have_read_ = target_;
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
