// The shared memory through which the ranks of a communicator on one host run collectives. Every
// rank makes the same calls on it in the same order, one at a time.
//
// A rank announces each call in a ring of cells, where short data travels too. Longer data goes
// step by step through a ring of buffers, and each rank counts the steps that it has done. A rank
// may leave a call at any point, and the others then no longer wait for it to read.
//
// In a call whose data goes one way, the writers need not wait for the readers. So that they can
// run ahead, data of middling length then goes through a ring of trays.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>

#include "runtime/coll/exchange.hpp"
#include "runtime/datatype/shared_writer.hpp"
#include "runtime/transport/shm/rendezvous_tuner.hpp"
#include "runtime/transport/shm/shared_segment.hpp"
#include "runtime/transport/shm/single_copy.hpp"

namespace tagline::coll {

class Segment final : public Object, private SleepObserver {
 public:
  class Call;
  class Shortcut;

  static constexpr std::int64_t cell_bytes = 480;
  // With more, a rank's part of a buffer would be too small to be worth a step.
  static constexpr int most_ranks = 512;

  // Leaves `segment` null on all the exchange's ranks unless all of them could map the memory.
  static Task open(Exchange& x, Ref<Segment>& segment);

  explicit Segment(Exchange& x);
  ~Segment() override;

  // What a rank writes in one step: the same for all readers, or a piece for each.
  std::int64_t step_bytes() const { return std::min<std::int64_t>(buffer_bytes_, 128 << 10); }
  std::int64_t piece_bytes() const { return piece_bytes_; }
  // The most that a rank can write in a call of one step.
  std::int64_t buffer_bytes() const { return buffer_bytes_; }

  // The shortcut of a barrier or an allreduce whose dense data fits a cell. If the other ranks come
  // at once, the call is done, `sequence` has moved on, and brought_by() gives their data. If not,
  // it has yet to be made.
  bool try_shortcut(Kind kind, std::uint32_t& sequence, const Buffer& data);
  const std::byte* brought_by(int rank) const {
    return pair_data_ ? pair_data_ : cell_of(rank, calls_).data;
  }

  // For single copies, once the rank has announced a call.
  PeerMemory& memory_of(int rank) { return memories_[rank]; }
  struct Tuning {
    RendezvousTuner tuner;
    RendezvousTuner::Choice next;
  };
  // By whether each reader has a block of its own, and by the number of bits in the length.
  std::map<std::pair<bool, int>, Tuning> tunings;
  // Empty among few ranks; see tiers.hpp.
  std::vector<int> tiers;
  bool may_lend = true;  // Until a rank fails to read this one's memory.

 private:
  // Calls in the high half, and steps of that call in the low half. It wraps.
  using Position = std::uint64_t;
  // Processors fetch cache lines in pairs.
  struct alignas(128) Counter {
    std::atomic<Position> value;
  };
  struct Header {
    std::int64_t length;  // Negative if the rank has failed already.
    std::int32_t unit;    // Of data that is cut between elements, their size.
    std::int32_t root;
    std::uint32_t sequence;
    Kind kind;

    bool operator==(const Header&) const = default;
  };
  struct alignas(128) Cell {
    std::atomic<Position> call;
    Header header;
    alignas(32) std::byte data[cell_bytes];
  };

  // A microsecond or two of looking at the memory alone, before the wait loop takes over.
  static constexpr int spins = 1000;
  static constexpr std::uint32_t calls_between_sweeps = 256;
  static constexpr int cells = 128;
  static constexpr int trays = 32;  // Together they are as long as a buffer.
  // A cache line takes about as long to cross between cores as this many short calls do.
  static constexpr int calls_prefetched = 4;
  static constexpr std::int64_t pair_bytes = 8;
  static constexpr int buffers = 4;  // Consecutive calls take turns with two such rings.
  enum Stage : std::uint8_t { written, combined, read, announced };

  struct Slot {
    Counter done[announced];
    Counter is_asleep;
    ProcessIdentity identity;
    Cell ring[cells];
  };
  // A digest of a cell. Two ranks meet sooner in one cache line that both write than in two.
  struct PairCell {
    std::atomic<std::uint64_t> stamp;
    std::byte data[pair_bytes];
  };
  struct Common {
    Counter sleepers;
    Counter is_given_up;  // By some rank, which then no longer keeps what it has lent.
    alignas(128) PairCell pair_cells[2][2];
  };

  static bool reaches(Position position, Position target) {
    return static_cast<std::int64_t>(position - target) >= 0;
  }
  std::size_t front_bytes() const;
  Cell& cell_of(int rank, std::uint32_t call) const { return slots_[rank].ring[call % cells]; }

  void publish(std::atomic<Position>& where, Position value) {
    where.store(value);
    if (common_->sleepers.value.load() != 0) wake_sleepers();
  }
  // The last lap's readers still hold the next cells, and the next calls would stall on them.
  static void prefetch_to_write([[maybe_unused]] const std::byte& line) {
#ifdef __x86_64__
    asm volatile("prefetchw %0" : : "m"(line));
#endif
  }
  // For the calls after a one-way call, in which a writer is likely to be ahead of its readers.
  void prefetch_later_cell(int rank, std::uint32_t number, std::int64_t length) const {
    const Cell& cell = cell_of(rank, number + calls_prefetched);
    const std::byte* end =
        cell.data + (length <= cell_bytes ? std::max<std::int64_t>(length, 0) : 0);
    for (const auto* line = reinterpret_cast<const std::byte*>(&cell); line < end; line += 64)
      rank == rank_ ? prefetch_to_write(*line) : __builtin_prefetch(line);
  }
  void announce(std::uint32_t number, const Header& header);
  bool admits_shortcut(std::int64_t bytes) const {
    return has_shortcuts_ && bytes <= cell_bytes && (calls_ + 1) % calls_between_sweeps != 0 &&
           reaches(all_have_read_, Position{calls_ + 2 - cells} << 32);
  }
  // The rank after the last that a source of Call's stands for.
  int end_of(int source) const;
  void wake_sleepers() noexcept;
  void before_sleep() override;
  void after_sleep() override;

  Services& services_;
  int rank_;
  int size_;
  std::int64_t buffer_bytes_;
  std::int64_t piece_bytes_;
  std::int64_t tray_bytes_;
  bool has_shortcuts_;
  const std::byte* pair_data_ = nullptr;  // Null unless the last shortcut was in the pair cells.
  Common* common_ = nullptr;
  Slot* slots_ = nullptr;
  std::byte* trays_ = nullptr;
  std::byte* buffers_ = nullptr;
  std::uint32_t calls_ = 0;
  Position all_have_read_ = Position{1} << 32;  // As far as this rank knows.
  unsigned pair_cells_written_ = 0;
  bool is_in_call_ = false;
  bool is_asleep_ = false;
  SharedWriter writer_;
  std::vector<ProcessId> processes_;
  std::vector<PeerMemory> memories_;
  Ref<SharedSegment> memory_;
};

// One collective call in a segment.
class Segment::Call final : private Awaited {
 public:
  // Whom a rank reads from, if not from one rank.
  static constexpr int everyone = -1;
  static constexpr int nobody = -2;
  static constexpr int lower_ranks = -3;

  // `bytes` is the most that a rank writes in the whole call.
  Call(Exchange& x, Segment& segment, std::int64_t bytes)
      : x_(x),
        segment_(segment),
        number_(++segment.calls_),
        is_one_way_(x.root() != no_root || x.is_scan()),
        room_(room_for(bytes)) {
    x.stop_if_lost();
    segment.is_in_call_ = true;
    x.wait_on(this);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (rarely(number_ % calls_between_sweeps == 0)) sweep();
    segment_.publish(slot().done[read].value, at(0, 1));
    segment_.is_in_call_ = false;
    x_.wait_on(nullptr);
  }

  // Where a rank's data of a step lies.
  std::byte* area(int rank, std::int64_t step) const { return area(room_, rank, step); }
  // It is free for other uses unless the data lies there.
  std::byte* cell_data(int rank) const { return cell_of(rank).data; }
  // For calls of one step in which each rank announces how much it has written itself.
  std::int64_t length_of(int rank) const { return cell_of(rank).header.length; }
  std::byte* data_of(int rank) const { return area(room_for(length_of(rank)), rank, 0); }
  // For an area that another rank has read last.
  SharedWriter& writer() const { return segment_.writer_; }
  // Changes with each use of a buffer, as long as calls of that many steps follow each other.
  bool is_odd_use(std::int64_t step, std::int64_t steps) const {
    const std::int64_t uses_per_call = (steps - 1 - step % buffers) / buffers + 1;
    return room_ == Room::buffer && (number_ / 2 * uses_per_call + step / buffers) % 2 != 0;
  }

  // Calls visit(rank) for the other ranks that `source` stands for. A rank's own cell has moved to
  // a reader's cache, so looking at it would cost as much as looking at another's.
  void for_each(int source, auto visit) const {
    for (int rank = std::max(source, 0); rank < segment_.end_of(source); ++rank) {
      if (rank != segment_.rank_) visit(rank);
    }
  }

  // The first step is written before the call is announced.
  void announce(std::int64_t length, std::int32_t unit);
  // For a rank that looks at others' announcements before it makes its own.
  void expect_length(std::int64_t length) { length_ = length; }
  void prefetch(int rank) const { __builtin_prefetch(&cell_of(rank)); }
  // This rank has heard so at some remove.
  void all_have_announced() {
    if (!reaches(segment_.all_have_read_, at(0))) segment_.all_have_read_ = at(0);
  }
  // Once announcements have come. It notes a failure if they differ from this rank's.
  bool agrees_with(int source, bool lengths_may_differ = false);
  void has_written(std::int64_t step) { count(written, step); }
  void has_combined(std::int64_t step) { count(combined, step); }
  void has_read(std::int64_t step) { count(read, step); }
  // `missed` has a bit for each rank whose data this one could not get.
  void has_read_all_but(std::uint32_t missed) {
    segment_.publish(slot().done[read].value, at(last_step | missed));
  }
  // After need_all_read().
  bool was_missed_by(int rank) const {
    const Position position = segment_.slots_[rank].done[read].value.load();
    return position >> 32 == number_ && (position >> segment_.rank_ & 1) != 0;
  }

  // Each of these names what `co_await call.met()` then waits for.
  void need_cell() { need_turn_in_ring(cells); }
  void need_area(std::int64_t step) {
    if (room_ != Room::buffer) return need_turn_in_ring(room_ == Room::cell ? cells : trays);
    need_readers(step < buffers ? at(0, -1) : at(step - buffers + 1));
  }
  void need_all_read() { need_readers(at(last_step)); }
  void need_announced(int source) { need(announced, at(0), source); }
  void need_written(int source, std::int64_t step) {
    need(written, at(step + 1), step == 0 ? nobody : source);
  }
  void need_combined(int source, std::int64_t step) { need(combined, at(step + 1), source); }
  auto met() {
    return segment_.services_.progress.until(
        [this] { return first_ == end_ || is_over() || x_.can_stop(); },
        [this] {
          if (rarely(first_ != end_)) give_up();
        });
  }

  // After a single copy. If its lender has left the call early, it waits for this rank to do so
  // too.
  void need_lenders() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (segment_.common_->is_given_up.value.load() != 0) begin_wait(read, at(0, 1 << 30), everyone);
  }

 private:
  enum class Room : std::uint8_t { cell, tray, buffer };
  static constexpr std::int64_t last_step = std::int64_t{1} << 31;

  Position at(std::int64_t steps, int calls_later = 0) const {
    return Position{number_ + calls_later} << 32 | static_cast<Position>(steps);
  }
  Slot& slot() const { return segment_.slots_[segment_.rank_]; }
  Cell& cell_of(int rank) const { return segment_.cell_of(rank, number_); }
  Room room_for(std::int64_t bytes) const {
    if (bytes <= cell_bytes) return Room::cell;
    return is_one_way_ && bytes <= segment_.tray_bytes_ ? Room::tray : Room::buffer;
  }
  std::byte* area(Room room, int rank, std::int64_t step) const {
    if (room == Room::cell) return cell_data(rank);
    if (room == Room::tray)
      return segment_.trays_ + (rank * trays + number_ % trays) * segment_.tray_bytes_;
    const std::int64_t buffer = std::int64_t{number_ % 2} * buffers + step % buffers;
    return segment_.buffers_ + (buffer * segment_.size_ + rank) * segment_.buffer_bytes_;
  }
  void count(Stage stage, std::int64_t step) {
    segment_.publish(slot().done[stage].value, at(step + 1));
  }

  bool may_spin() const { return x_.is_blocking() && !segment_.services_.progress.is_crowded(); }
  void sweep();
  [[gnu::cold]] void give_up();
  // A full ring must empty by half. Watching one announcement disturbs a reader once, where
  // watching its count would in every call.
  void need_turn_in_ring(int places) {
    if (!reaches(segment_.all_have_read_, at(0, 1 - places)))
      begin_wait(announced, at(0, -places / 2), everyone);
  }
  void need_readers(Position target) {
    if (!reaches(segment_.all_have_read_, target)) begin_wait(read, target, everyone);
  }
  void need(Stage stage, Position target, int source) {
    if (source != nobody) begin_wait(stage, target, source);
  }
  void begin_wait(Stage stage, Position target, int source);
  Position position_of(int rank) const;
  bool is_over();
  Header header() const { return {length_, unit_, x_.root(), x_.sequence(), x_.kind()}; }
  void note_difference(int rank, const Header& theirs);
  void describe(Needs& needs) const override;

  Exchange& x_;
  Segment& segment_;
  std::uint32_t number_;
  bool is_one_way_;
  Room room_;
  std::int32_t unit_ = 0;
  std::int64_t length_ = 0;
  // The wait: for the ranks from first_ to end_ to reach a position in a stage.
  Stage stage_ = announced;
  bool is_for_everyone_ = false;
  int first_ = 0;
  int end_ = 0;
  Position target_ = 0;
  Position least_ = 0;
};

inline int Segment::end_of(int source) const {
  if (source == Call::lower_ranks) return rank_;
  return source == Call::everyone ? size_ : source + 1;
}

}  // namespace tagline::coll
