// A blocking call whose data goes one way and fits a cell, made without a task. It announces itself
// just as Segment::Call would. So the other ranks may be on either path, and this one may give up
// before finish() and start over, as it does on any delay or mistake.
#pragma once

#include "runtime/coll/state.hpp"

namespace tagline::coll {

class Segment::Shortcut {
 public:
  // `length` is what Call would announce.
  Shortcut(Comm& comm, Kind kind, int root, std::int64_t length)
      : comm_(comm),
        segment_(State::idle_segment(comm)),
        header_{length, 0, root, comm.collective_sequence, kind} {}

  bool is_open() const { return segment_ && segment_->admits_shortcut(header_.length); }
  bool has_tiers() const { return !segment_->tiers.empty(); }
  // This rank's is written before meets(), and a source's is read after it.
  std::byte* data_of(int rank) const { return cell_of(rank).data; }
  std::int64_t length_of(int rank) const { return cell_of(rank).header.length; }

  // Announces the call. True if the ranks that `source` stands for have made the same one.
  bool meets(int source, bool lengths_may_differ = false) const {
    Cell& own = cell_of(segment_->rank_);
    own.header = header_;
    own.call.store(position(), std::memory_order_release);
    prefetch_to_write(
        reinterpret_cast<const std::byte&>(segment_->cell_of(segment_->rank_, number() + 1)));
    segment_->prefetch_later_cell(segment_->rank_, number(), header_.length);
    const int end = source == Call::nobody ? 0 : segment_->end_of(source);
    int spin = segment_->services_.progress.is_crowded() ? 0 : spins;
    for (int rank = std::max(source, 0); rank < end; ++rank) {
      if (rank == segment_->rank_) continue;
      while (cell_of(rank).call.load(std::memory_order_acquire) != position()) {
        if (spin-- == 0) return false;
      }
      Header theirs = cell_of(rank).header;
      if (theirs.length < 0 || theirs.length > cell_bytes) return false;
      segment_->prefetch_later_cell(rank, number(), theirs.length);
      if (lengths_may_differ) theirs.length = header_.length;
      if (theirs != header_) return false;
    }
    if (source == Call::everyone) segment_->all_have_read_ = position();
    return true;
  }

  // Always true. It also wakes those who wait for the announcement.
  bool finish() const {
    comm_.services().history.add({comm_.own_range().base(), comm_.collective_sequence++,
                                  header_.root, static_cast<std::uint8_t>(header_.kind), true});
    ++segment_->calls_;  // To have read all of a call is to stand at the start of the next.
    segment_->publish(segment_->slots_[segment_->rank_].done[read].value, position());
    return true;
  }

 private:
  std::uint32_t number() const { return segment_->calls_ + 1; }
  Position position() const { return Position{number()} << 32; }
  Cell& cell_of(int rank) const { return segment_->cell_of(rank, number()); }

  Comm& comm_;
  Segment* segment_;
  Header header_;
};

}  // namespace tagline::coll
