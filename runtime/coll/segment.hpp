// The shared memory through which the ranks of a communicator on one host run collectives. Every
// rank makes the same calls on it in the same order, one at a time.
//
// A rank announces each call in a ring of cells, where short data travels too. Longer data goes
// step by step through a ring of buffers, and each rank counts the steps that it has done. A rank
// may leave a call at any point, and the others then no longer wait for it to read.
#pragma once

#include <algorithm>
#include <atomic>

#include "runtime/coll/exchange.hpp"
#include "runtime/datatype/shared_writer.hpp"
#include "runtime/transport/shm/shared_segment.hpp"

namespace tagline::coll {

class Segment final : public Object, private SleepObserver {
 public:
  class Call;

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

  // The shortcut of a barrier or an allreduce whose dense data fits a cell. If the other ranks come
  // at once, the call is done, `sequence` has moved on, and brought_by() gives their data. If not,
  // it has yet to be made.
  bool try_shortcut(Kind kind, std::uint32_t& sequence, const Buffer& data);
  const std::byte* brought_by(int rank) const {
    return pair_data_ ? pair_data_ : cell_of(rank, calls_).data;
  }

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
  static constexpr int cells = 32;
  static constexpr std::int64_t pair_bytes = 8;
  static constexpr int buffers = 4;  // Consecutive calls take turns with two such rings.
  enum Stage : std::uint8_t { written, combined, read, announced };

  struct Slot {
    Counter done[announced];
    Counter is_asleep;
    Cell ring[cells];
  };
  // A digest of a cell. Two ranks meet sooner in one cache line that both write than in two.
  struct PairCell {
    std::atomic<std::uint64_t> stamp;
    std::byte data[pair_bytes];
  };
  struct Common {
    Counter sleepers;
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
  void announce(std::uint32_t number, const Header& header);
  void wake_sleepers() noexcept;
  void before_sleep() override;
  void after_sleep() override;

  Services& services_;
  int rank_;
  int size_;
  std::int64_t buffer_bytes_;
  std::int64_t piece_bytes_;
  bool has_shortcut_;
  const std::byte* pair_data_ = nullptr;  // Null unless the last shortcut was in the pair cells.
  Common* common_ = nullptr;
  Slot* slots_ = nullptr;
  std::byte* buffers_ = nullptr;
  std::uint32_t calls_ = 0;
  Position all_have_read_ = Position{1} << 32;  // As far as this rank knows.
  unsigned pair_cells_written_ = 0;
  bool is_in_call_ = false;
  bool is_asleep_ = false;
  SharedWriter writer_;
  std::vector<ProcessId> processes_;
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
      : x_(x), segment_(segment), number_(++segment.calls_), is_short_(bytes <= cell_bytes) {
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
  std::byte* area(int rank, std::int64_t step) const {
    return is_short_ ? cell_of(rank).data : buffer_of(rank, step);
  }
  // For calls of one step in which each rank announces how much it has written itself.
  std::int64_t length_of(int rank) const { return cell_of(rank).header.length; }
  const std::byte* data_of(int rank) const {
    return length_of(rank) <= cell_bytes ? cell_of(rank).data : buffer_of(rank, 0);
  }
  // For an area that another rank has read last.
  SharedWriter& writer() const { return segment_.writer_; }
  // Changes with each use of a buffer, as long as calls of that many steps follow each other.
  bool is_odd_use(std::int64_t step, std::int64_t steps) const {
    const std::int64_t uses_per_call = (steps - 1 - step % buffers) / buffers + 1;
    return !is_short_ && (number_ / 2 * uses_per_call + step / buffers) % 2 != 0;
  }

  // Calls visit(rank) for the other ranks that `source` stands for. A rank's own cell has moved to
  // a reader's cache, so looking at it would cost as much as looking at another's.
  void for_each(int source, auto visit) const {
    for (int rank = std::max(source, 0); rank < end_of(source); ++rank) {
      if (rank != segment_.rank_) visit(rank);
    }
  }

  // The first step is written before the call is announced.
  void announce(std::int64_t length, std::int32_t unit);
  // Once announcements have come. It notes a failure if they differ from this rank's.
  bool agrees_with(int source, bool lengths_may_differ = false);
  void has_written(std::int64_t step) { count(written, step); }
  void has_combined(std::int64_t step) { count(combined, step); }
  void has_read(std::int64_t step) { count(read, step); }

  // Each of these names what `co_await call.met()` then waits for.
  // A full ring must empty by half. Watching one announcement disturbs a reader once, where
  // watching its count would in every call.
  void need_cell() {
    if (!reaches(segment_.all_have_read_, at(0, 1 - cells)))
      begin_wait(announced, at(0, -cells / 2), everyone);
  }
  void need_area(std::int64_t step) {
    if (is_short_) return need_cell();
    need_readers(step < buffers ? at(0, -1) : at(step - buffers + 1));
  }
  void need_announced(int source) { need(announced, at(0), source); }
  void need_written(int source, std::int64_t step) {
    need(written, at(step + 1), step == 0 ? nobody : source);
  }
  void need_combined(std::int64_t step) { need(combined, at(step + 1), everyone); }
  auto met() {
    return segment_.services_.progress.until([this] { return first_ == end_ || is_over(); });
  }

 private:
  Position at(std::int64_t steps, int calls_later = 0) const {
    return Position{number_ + calls_later} << 32 | static_cast<Position>(steps);
  }
  Slot& slot() const { return segment_.slots_[segment_.rank_]; }
  Cell& cell_of(int rank) const { return segment_.cell_of(rank, number_); }
  std::byte* buffer_of(int rank, std::int64_t step) const {
    const std::int64_t buffer = std::int64_t{number_ % 2} * buffers + step % buffers;
    return segment_.buffers_ + (buffer * segment_.size_ + rank) * segment_.buffer_bytes_;
  }
  int end_of(int source) const {
    if (source == lower_ranks) return segment_.rank_;
    return source == everyone ? segment_.size_ : source + 1;
  }
  void count(Stage stage, std::int64_t step) {
    segment_.publish(slot().done[stage].value, at(step + 1));
  }

  bool may_spin() const { return x_.is_blocking() && !segment_.services_.progress.is_crowded(); }
  void sweep();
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
  bool is_short_;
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

}  // namespace tagline::coll
