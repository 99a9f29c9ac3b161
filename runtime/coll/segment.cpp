// Making a segment, and sleeping on it.
#include "runtime/coll/segment.hpp"

#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/coll/messages.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/share_segment.hpp"
#include "runtime/coll/tiers.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::coll {
namespace {

// Each step costs a synchronization, so a piece should be long; but up to 128 ranks, a segment
// stays within 80 MiB. Its pages cost memory only once they are used.
std::int64_t buffer_bytes_for(int ranks) {
  constexpr std::int64_t kib = 1024;
  const std::int64_t affordable = std::clamp<std::int64_t>(8192 / ranks, 64, 512) * kib;
  return std::min(128 * kib * ranks, affordable);
}

}  // namespace

Task Segment::open(Exchange& x, Ref<Segment>& segment) {
  Services& services = x.comm().services();
  const std::int64_t most_regions = services.settings.number(Setting::coll_regions);
  const bool is_willing = services.collective_segments < most_regions;
  const auto made = make<Segment>(x);
  const std::size_t bytes =
      made->front_bytes() + made->buffer_bytes_ * (1 + 2 * buffers) * x.size();
  co_await share_segment(x, {}, bytes, is_willing, made->memory_);
  if (!made->memory_) co_return;
  std::byte* memory = made->memory_->data();
  made->common_ = reinterpret_cast<Common*>(memory);
  made->slots_ = reinterpret_cast<Slot*>(memory + sizeof(Common));
  made->trays_ = memory + made->front_bytes();
  made->buffers_ = made->trays_ + made->buffer_bytes_ * x.size();
  made->slots_[x.rank()].identity = ProcessIdentity::own();
  for (int rank = 0; rank < x.size(); ++rank)
    made->memories_.emplace_back(made->slots_[rank].identity);
  if (x.size() > few_ranks) {
    if (!services.seat) services.seat = services.progress.is_crowded() ? Seat() : own_seat();
    std::vector<Seat> seats(x.size(), *services.seat);
    const Blocks all(record_buffer(seats.front()));
    co_await messages::allgather(x, all[x.rank()], all);
    if (x.has_failed()) co_return;
    made->tiers = tiers_for(seats);
  }
  segment = made;
}

Segment::Segment(Exchange& x)
    : services_(x.comm().services()),
      rank_(x.rank()),
      size_(x.size()),
      buffer_bytes_(buffer_bytes_for(size_)),
      piece_bytes_(buffer_bytes_ / size_ / 64 * 64),
      tray_bytes_(buffer_bytes_ / trays / 64 * 64),
      has_shortcuts_(!is_long(x, Choice::shared_allreduce, cell_bytes)),
      writer_(services_.settings) {
  for (int rank = 0; rank < size_; ++rank) {
    processes_.push_back(x.comm().group().process(x.rank_in_comm(rank)));
  }
  services_.progress.sleepers().add(*this);
  ++services_.collective_segments;
}

Segment::~Segment() {
  --services_.collective_segments;
  services_.progress.sleepers().remove(*this);
}

std::size_t Segment::front_bytes() const {
  constexpr std::size_t page = 4096;
  return (sizeof(Common) + size_ * sizeof(Slot) + page - 1) / page * page;
}

// A sleeper raises its flag and then looks again; a writer stores and then looks at the flags. Both
// fence in between, so at least one sees the other.
void Segment::before_sleep() {
  if (!is_in_call_) return;
  is_asleep_ = true;
  slots_[rank_].is_asleep.value.store(1);
  ++common_->sleepers.value;
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void Segment::after_sleep() {
  if (!std::exchange(is_asleep_, false)) return;
  slots_[rank_].is_asleep.value.store(0);
  --common_->sleepers.value;
}

void Segment::wake_sleepers() noexcept {
  for (int rank = 0; rank < size_; ++rank) {
    std::atomic<Position>& is_asleep = slots_[rank].is_asleep.value;
    if (rank == rank_ || is_asleep.load() == 0 || is_asleep.exchange(0) == 0) continue;
    try {
      services_.progress.transport().active_messages.send(processes_[rank], AmType::wake_up, {});
    } catch (...) {
      die_of_exception();
    }
  }
}

}  // namespace tagline::coll
