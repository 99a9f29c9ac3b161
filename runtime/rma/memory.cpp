#include "runtime/rma/memory.hpp"

#include <algorithm>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/share_segment.hpp"
#include "runtime/comm/hosts.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::rma {
namespace {

constexpr std::int64_t cache_line = 64;
constexpr std::int64_t page = 4096;
constexpr std::int64_t too_large = std::int64_t{1} << 60;

// Each region takes one of a host's 4,096 System V segments, and UCX hangs without a free one. So
// beyond this many, windows that can do without a region do.
constexpr int most_regions = 1024;

std::int64_t round_up(std::int64_t bytes, std::int64_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

// The ranks of this host, or that run of `limit` of them which has this rank.
std::vector<int> ranks_nearby(const Comm& comm, std::int64_t limit) {
  const Hosts hosts(comm);
  const int host = hosts.host_of(comm.rank());
  const std::int64_t most = limit > 0 ? limit : hosts.size_of(host);
  std::vector<int> ranks;
  for (auto place = static_cast<int>(hosts.place_of(comm.rank()) / most * most);
       place < hosts.size_of(host) && std::ssize(ranks) < most; ++place) {
    ranks.push_back(hosts.rank_at(host, place));
  }
  return ranks;
}

// Only the target of an access to a dynamic window knows whether the memory is still there.
Rdma rdma_wanted(const Comm& comm, const OwnPart& part, const Hints& hints) {
  if (!comm.transport().worker.offers_rdma() || part.flavor == Flavor::dynamic || part.is_on_gpu ||
      std::ssize(ranks_nearby(comm, 0)) == comm.size()) {
    return Rdma::none;
  }
  return hints.wants_word_atomics() ? Rdma::with_atomics : Rdma::put_and_get;
}

}  // namespace

struct Memory::Facts {
  std::int64_t size;
  std::int64_t unit;
  std::uint64_t window_id;
  std::int64_t alignment;
  std::int64_t ranks_per_region;
  std::int32_t allows_gaps;
  std::int32_t rdma;
};

// The layout of one block of memory.
struct Memory::Plan {
  std::vector<int> ranks;
  std::vector<std::int64_t> offsets;
  std::int64_t alignment = cache_line;
  std::int64_t bytes = 0;
};

Memory::Memory(Comm& comm, const OwnPart& part, const Hints& hints, std::uint64_t window_id)
    : is_on_gpu(part.is_on_gpu), comm_(comm), services_(comm.services()) {
  std::vector<Facts> facts(comm.size());
  facts[comm.rank()] = {part.size,
                        part.unit,
                        window_id,
                        hints.alignment(),
                        hints.ranks_per_region(),
                        hints.allows_gaps(),
                        static_cast<std::int32_t>(rdma_wanted(comm, part, hints))};
  coll::Exchange x(comm, coll::Kind::allgather);
  x.run(coll::allgather(x, records_buffer(facts)));
  for (const Facts& rank : facts) {
    segments_.push_back({nullptr, nullptr, rank.size, rank.unit, rank.window_id});
  }

  rdma_ = static_cast<Rdma>(std::ranges::min(facts, {}, &Facts::rdma).rdma);

  const Flavor flavor = part.flavor;
  const bool allocates = flavor == Flavor::allocated || flavor == Flavor::shared;
  bool is_shared = false;
  if (allocates && comm.size() > 1) {
    std::vector<int> nearby = ranks_nearby(comm, facts.front().ranks_per_region);
    if (flavor == Flavor::shared && std::ssize(nearby) < comm.size()) {
      fail(ErrorClass::rma_shared, "the ranks cannot all share memory; split the communicator ",
           "with MPI_COMM_TYPE_SHARED");
    }
    const Plan together = plan(facts, std::move(nearby), flavor);
    is_shared = share(comm, together, flavor);
    if (!is_shared && flavor == Flavor::shared) {
      fail(ErrorClass::no_mem, "cannot get ", together.bytes, " bytes of shared memory");
    }
  }
  if (!is_shared) keep_private(plan(facts, {comm.rank()}, flavor));
  Segment& own = segments_[comm.rank()];
  if (!allocates) own.base = static_cast<std::byte*>(part.base);
  own_control_ = own.control;
}

Memory::~Memory() { services_.window_segments -= region_ ? 1 : 0; }

// A shared window has no gaps unless all its ranks allow them. Gaps keep the segments in separate
// cache lines, and large ones in separate pages.
Memory::Plan Memory::plan(const std::vector<Facts>& facts, std::vector<int> ranks, Flavor flavor) {
  Plan result{std::move(ranks)};
  const auto allows_gaps = [](const Facts& rank) { return rank.allows_gaps != 0; };
  const bool has_gaps = flavor != Flavor::shared || std::ranges::all_of(facts, allows_gaps);
  for (const int rank : result.ranks) {
    result.alignment = std::max(
        {result.alignment, facts[rank].alignment, facts[rank].size >= page ? page : cache_line});
  }
  result.bytes = std::ssize(result.ranks) * std::int64_t{sizeof(Control)};
  for (const int rank : result.ranks) {
    if (has_gaps || result.offsets.empty()) result.bytes = round_up(result.bytes, result.alignment);
    result.offsets.push_back(result.bytes);
    const std::int64_t size = flavor == Flavor::created ? 0 : std::min(facts[rank].size, too_large);
    result.bytes = std::min(result.bytes + size, too_large);
  }
  return result;
}

// True if this rank now has its segment in a region. If any region fails, none is used.
bool Memory::share(Comm& comm, const Plan& plan, Flavor flavor) {
  const bool is_willing = plan.bytes < too_large &&
                          (flavor == Flavor::shared || services_.window_segments < most_regions);
  coll::Exchange x(comm, coll::Kind::window);
  x.run(coll::share_segment(x, plan.ranks, plan.bytes, is_willing, region_));
  if (!region_) return false;
  ++services_.window_segments;
  follow(plan, region_->data());
  return true;
}

void Memory::keep_private(const Plan& plan) {
  if (plan.bytes < too_large) {
    private_block_.reset(std::aligned_alloc(plan.alignment, round_up(plan.bytes, plan.alignment)));
  }
  is_missing_ = !private_block_;
  if (is_missing_) return;
  follow(plan, reinterpret_cast<std::byte*>(new (private_block_.get()) Control{}));
}

void Memory::follow(const Plan& plan, std::byte* start) {
  neighbours_ = plan.ranks;
  controls_ = {reinterpret_cast<Control*>(start), plan.ranks.size()};
  for (std::size_t i = 0; i < plan.ranks.size(); ++i) {
    segments_[plan.ranks[i]].base = start + plan.offsets[i];
    segments_[plan.ranks[i]].control = &controls_[i];
    if (rdma_ != Rdma::with_atomics) segments_[plan.ranks[i]].atomic_size = of(plan.ranks[i]).size;
  }
}

int first_rank_with(Comm& comm, bool condition) {
  int rank = condition ? comm.rank() : comm.size();
  const Buffer value{&rank, 1, &predefined_type(Predefined::c_int)};
  const Reducer lowest(predefined_op(PredefinedOp::minimum), *value.type);
  coll::Exchange x(comm, coll::Kind::allreduce);
  x.run(coll::allreduce(x, value, value, lowest));
  return rank < comm.size() ? rank : -1;
}

}  // namespace tagline::rma
