// An allgather or alltoall of long blocks among a few ranks of a host. A rank's blocks go step by
// step through the segment, or it lends them, and their readers take them in a single copy. Which
// is faster depends on the processor and on the program, so rank 0 times the calls and tells the
// others how to make the next one.
#include <algorithm>
#include <bit>

#include "runtime/base/clock.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/pipeline.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll::on_host {
namespace {

using Call = Segment::Call;

// A cell has one of these for each reader.
struct BlockDescriptor {
  std::int64_t length : 62;
  bool is_lent : 1;
  bool lends_next : 1;  // What rank 0 says counts.
  const std::byte* address;
};
static_assert(most_ranks_in_long_exchange * sizeof(BlockDescriptor) <= Segment::cell_bytes);

class LongExchange {
 public:
  LongExchange(Exchange& x, Segment& segment, Call& call, const Blocks& out, const Blocks& in,
               bool is_personal)
      : x_(x),
        segment_(segment),
        call_(call),
        out_(out),
        in_(in),
        trades_(in.are_equal() && (is_personal || x.size() == 2) &&
                in[0].bytes() <= segment.piece_bytes()),
        has_pieces_(is_personal || trades_),
        stride_(has_pieces_ ? segment.piece_bytes() : segment.step_bytes()) {
    call.for_each(Call::everyone, [&](int rank) {
      longest_ = std::max(longest_, out[rank].bytes());
      may_lend_ &= out[rank].is_contiguous();
    });
    // In place, the blocks that arrive overwrite those that leave.
    may_lend_ &= segment.may_lend && !(is_personal && out.is_same_as(in));
  }

  std::int64_t longest() const { return longest_; }
  bool lends() const { return lends_; }
  bool writes_in(std::int64_t step) const { return !lends_ && step * stride_ < longest_; }
  bool reads_in(std::int64_t step, int from) const {
    return from != x_.rank() && !descriptor_from(from).is_lent && step * stride_ < expected(from);
  }
  const BlockDescriptor& descriptor_from(int rank) const {
    return reinterpret_cast<const BlockDescriptor*>(call_.cell_data(rank))[x_.rank()];
  }

  void describe_blocks(bool should_lend, bool lends_next) {
    lends_ = should_lend && may_lend_;
    call_.for_each(Call::everyone, [&](int rank) {
      reinterpret_cast<BlockDescriptor*>(call_.cell_data(x_.rank()))[rank] = {
          out_[rank].bytes(), lends_, lends_next, out_[rank].start()};
    });
  }

  void write(std::int64_t step) const {
    for (int i = 1; i < (has_pieces_ ? x_.size() : 2); ++i) {
      const Buffer block = out_[x_.ahead(i)];
      pack_through(trades_ ? nullptr : &call_.writer(), block, step * stride_,
                   piece(step, x_.rank(), x_.ahead(i)), bytes_in(block, step));
    }
  }
  void read(std::int64_t step, int from) const {
    unpack(in_[from], step * stride_, piece(step, from, x_.rank()), bytes_in(in_[from], step));
  }

  // Notes the blocks whose lengths are wrong, and takes those that are lent. Gives a bit for each
  // rank whose memory could not be read, and whose block must come as a message.
  std::uint32_t take_lent_blocks() const {
    std::uint32_t missed = 0;
    for (int i = 1; i < x_.size(); ++i) {
      const int from = x_.behind(i);
      const BlockDescriptor& theirs = descriptor_from(from);
      if (theirs.length != in_[from].bytes()) {
        x_.note_disagreement(theirs.length, in_[from].bytes());
      } else if (theirs.is_lent && theirs.length > 0 && !take(from, theirs.address)) {
        missed |= 1U << from;
        x_.expect(in_[from], from);
      }
    }
    return missed;
  }

 private:
  std::int64_t expected(int from) const {
    return descriptor_from(from).length == in_[from].bytes() ? in_[from].bytes() : 0;
  }
  std::int64_t bytes_in(const Buffer& block, std::int64_t step) const {
    return std::min(stride_, block.bytes() - step * stride_);
  }
  // Two ranks trade their pieces with each use, as in an alltoall of short blocks. Over several
  // steps the lines leave the cache meanwhile, and a SharedWriter does better.
  std::byte* piece(std::int64_t step, int from, int to) const {
    if (!has_pieces_) return call_.area(from, step);
    if (trades_ && call_.is_odd_use(step, 1)) std::swap(from, to);
    return call_.area(from, step) + to * stride_;
  }

  bool take(int from, const std::byte* address) const {
    PeerMemory& memory = segment_.memory_of(from);
    const Buffer room = in_[from];
    if (!memory.is_readable()) return false;
    const bool is_staged = !room.is_contiguous();
    // One system call moves less than 2 GiB.
    const std::int64_t most = is_staged ? segment_.step_bytes() : std::int64_t{1} << 30;
    const Scratch stage(is_staged ? most : 0);
    for (std::int64_t done = 0; done < room.bytes(); done += most) {
      const std::int64_t bytes = std::min(most, room.bytes() - done);
      std::byte* to = is_staged ? stage.buffer().start() : room.start() + done;
      if (!memory.read(to, address + done, bytes)) return false;
      if (is_staged) unpack(room, done, to, bytes);
    }
    counters.single_copy_bytes += room.bytes();
    return true;
  }

  Exchange& x_;
  Segment& segment_;
  Call& call_;
  const Blocks& out_;
  const Blocks& in_;
  bool trades_;
  bool has_pieces_;  // One for each reader in each step.
  bool may_lend_ = true;
  bool lends_ = false;
  std::int64_t stride_;
  std::int64_t longest_ = 0;
};

}  // namespace

Task exchange_long(Exchange& x, Segment& segment, Blocks out, Blocks in, bool is_personal) {
  const Buffer own = out[x.rank()];
  if (own.bytes() != in[x.rank()].bytes()) x.note_disagreement(own.bytes(), in[x.rank()].bytes());
  Call call(x, segment, segment.step_bytes());
  LongExchange blocks(x, segment, call, out, in, is_personal);
  const std::int64_t length = std::max<std::int64_t>(blocks.longest(), 1);
  Segment::Tuning& tuning = segment.tunings[{is_personal, std::bit_width<std::uint64_t>(length)}];
  RendezvousTuner::Choice choice = tuning.next;
  if (x.rank() == 0) tuning.next = tuning.tuner.choose(length);
  const Nanoseconds began = x.rank() == 0 ? monotonic_now() : 0;

  call.need_area(0);
  co_await call.met();
  blocks.describe_blocks(choice.is_single_copy, tuning.next.is_single_copy);
  if (blocks.writes_in(0)) blocks.write(0);
  // As the calls with short blocks do, since a rank with a wrong count may be in one of those.
  call.announce(own.bytes(), 0);
  x.keep(own, in[x.rank()]);
  call.need_announced(Call::everyone);
  co_await call.met();
  if (!call.agrees_with(Call::everyone, /*lengths_may_differ=*/!in.are_equal())) co_return;
  if (x.rank() != 0) tuning.next.is_single_copy = blocks.descriptor_from(0).lends_next;

  for (std::int64_t step = 0;; ++step) {
    bool goes_on = blocks.writes_in(step + 1);
    if (goes_on) {
      call.need_area(step + 1);
      co_await call.met();
      blocks.write(step + 1);
      call.has_written(step + 1);
    }
    for (int i = 1; i < x.size(); ++i) {
      const int from = x.behind(i);
      if (!blocks.reads_in(step, from)) continue;
      call.need_written(from, step);
      co_await call.met();
      blocks.read(step, from);
      goes_on |= blocks.reads_in(step + 1, from);
    }
    if (!goes_on) break;
    call.has_read(step);
  }
  const std::uint32_t missed = blocks.take_lent_blocks();
  call.need_lenders();
  co_await call.met();
  call.has_read_all_but(missed);

  if (blocks.lends()) {
    call.need_all_read();
    co_await call.met();
    call.for_each(Call::everyone, [&](int rank) {
      if (!call.was_missed_by(rank)) return;
      segment.may_lend = false;
      x.send(out[rank], rank);
    });
  }
  // Still within the call, so that each lender finds what this rank has missed.
  co_await x.finished();
  if (x.rank() == 0) tuning.tuner.record(length, choice, began, monotonic_now(), 0);
}

}  // namespace tagline::coll::on_host
