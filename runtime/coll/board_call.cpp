// Announcing a call on a board, and waiting for the other ranks.
#include <cstring>

#include "runtime/base/text.hpp"
#include "runtime/coll/board.hpp"

namespace tagline::coll {

// It announces the call just as Call would, so the other rank may be on either path, and this one
// may start over. A rank's third memo replaces its first, which the other is done with by then.
const std::byte* Board::swap_memos(Kind kind, std::uint32_t turn, const void* data,
                                   std::int64_t bytes) {
  const std::uint32_t number = calls_ + 1;
  const Position call = Position{number} << 32;
  const Position room = Position{number + 1 - notices} << 32;
  if (!uses_memos_ || number % calls_between_sweeps == 0 || !reaches(all_have_read_, room))
    return nullptr;

  std::byte padded[memo_bytes] = {};
  if (bytes == memo_bytes) {
    std::memcpy(padded, data, memo_bytes);
  } else if (bytes > 0) {
    std::memcpy(padded, data, bytes);
  }
  const std::uint64_t stamp =
      call | (turn & 0xffff) << 16 | static_cast<unsigned>(kind) << 8 | (bytes + 1);
  Memo& mine = lobby_->memos[rank_][memos_written_++ % 2];
  std::memcpy(mine.data, padded, memo_bytes);
  mine.stamp.store(stamp, std::memory_order_release);
  Notice& notice = desks_[rank_].ring[number % notices];
  notice.heading = {bytes, 0, no_root, turn, kind};
  std::memcpy(notice.data, padded, memo_bytes);
  publish(notice.call, call);

  for (int glance = 0; glance < glances; ++glance) {
    for (const Memo& theirs : lobby_->memos[1 - rank_]) {
      if (theirs.stamp.load(std::memory_order_acquire) != stamp) continue;
      calls_ = number;
      all_have_read_ = call;
      return theirs.data;
    }
  }
  return nullptr;
}

void Board::Call::announce(std::int64_t length, std::int32_t unit) {
  heading_ = {x_.has_failed() ? -1 : length, unit, x_.root(), x_.turn(), x_.kind()};
  Notice& notice = notice_of(board_.rank_);
  notice.heading = heading_;
  board_.publish(notice.call, at(0));
}

// What few calls write must not grow so old that, once the call numbers wrap, it looks new.
void Board::Call::sweep() {
  for (const Stage stage : {written, combined}) {
    desk().done[stage].value.store(at(0, 1), std::memory_order_release);
  }
  for (Memo& memo : board_.lobby_->memos[board_.rank_ % 2]) {
    memo.stamp.store(0, std::memory_order_relaxed);
  }
}

bool Board::Call::agrees_with(int source) {
  // Whoever has announced this call has read all of the earlier ones.
  if (source == everyone && !reaches(board_.all_have_read_, at(0))) board_.all_have_read_ = at(0);
  const int end = source == everyone ? board_.size_ : source + 1;
  for (int rank = std::max(source, 0); rank < end; ++rank) {
    if (rank == board_.rank_) continue;
    const Heading& theirs = notice_of(rank).heading;
    if (theirs.length != heading_.length || theirs.unit != heading_.unit ||
        theirs.root != heading_.root || theirs.turn != heading_.turn ||
        theirs.kind != heading_.kind) [[unlikely]] {
      note_difference(x_.rank_in_comm(rank), theirs);
    }
  }
  return !x_.has_failed();
}

void Board::Call::note_difference(int rank, const Heading& theirs) {
  const std::string who = text("on ", x_.comm().label(), ", rank ", rank);
  if (theirs.turn != heading_.turn || theirs.kind != heading_.kind) {
    x_.note_failure(ErrorClass::other,
                    text("the ranks call different collectives: ", who, " has ",
                         name_of(theirs.kind), " as call ", theirs.turn + 1, ", and this rank ",
                         name_of(heading_.kind), " as call ", heading_.turn + 1));
  } else if (theirs.root != heading_.root) {
    x_.note_failure(ErrorClass::root,
                    text(who, " gave root ", theirs.root, ", and this rank root ", heading_.root));
  } else if (theirs.length < 0) {
    x_.note_failure(ErrorClass::truncate, text(who, " found that the ranks' lengths differ"));
  } else if (theirs.length != heading_.length) {
    x_.note_disagreement(theirs.length, heading_.length);
  } else {
    x_.note_failure(ErrorClass::type, text(who, " reduces elements of ", theirs.unit,
                                           " bytes, and this rank of ", heading_.unit));
  }
}

void Board::Call::begin_wait(Stage stage, Position target, int source) {
  stage_ = stage;
  target_ = target;
  least_ = at(0, 1);
  first_ = std::max(source, 0);
  end_ = source == everyone ? board_.size_ : source + 1;
  int glance = may_spin() ? glances : 0;
  while (glance > 0 && !is_over()) --glance;
}

Board::Position Board::Call::position_of(int rank) const {
  const auto& counter =
      stage_ == announced ? notice_of(rank).call : board_.desks_[rank].done[stage_].value;
  return counter.load(std::memory_order_acquire);
}

bool Board::Call::is_over() {
  for (; first_ < end_; ++first_) {
    if (first_ == board_.rank_) continue;
    const Position position = position_of(first_);
    if (!reaches(position, target_)) return false;
    if (reaches(least_, position)) least_ = position;
  }
  if (stage_ == read) board_.all_have_read_ = least_;
  return true;
}

void Board::Call::describe(Needs& needs) const {
  for (int rank = first_; rank < end_; ++rank) {
    if (rank != board_.rank_ && !reaches(position_of(rank), target_)) {
      needs.items.push_back(x_.need_of(rank));
    }
  }
}

}  // namespace tagline::coll
