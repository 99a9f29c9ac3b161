#include "runtime/io/merger.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/comm/hosts.hpp"
#include "runtime/datatype/description.hpp"
#include "runtime/datatype/record_buffer.hpp"
#include "runtime/io/direct.hpp"
#include "runtime/io/slice.hpp"

namespace tagline::io {
namespace {

constexpr std::int64_t never = INT64_MAX;

// A request of this size costs more for its bytes than for its system call.
constexpr std::int64_t large_run = 128 << 10;

// More requests at a time from one host only queue up in its file system.
constexpr int aggregators_per_host = 4;

// The shortest run that holds both. An empty one counts for nothing.
Run joined(Run a, Run b) {
  if (a.length == 0 || b.length == 0) return a.length == 0 ? b : a;
  const std::int64_t start = std::min(a.displacement, b.displacement);
  return {start, std::max(end_of(a), end_of(b)) - start};
}

}  // namespace

// Pieces must be small, and have those of other ranks for neighbours.
bool merging_pays(std::span<const Share> shares, Direction direction) {
  __int128_t bytes = 0;
  __int128_t runs = 0;
  __int128_t hulls = 0;
  Run all{0, 0};
  int takers = 0;
  for (const Share& share : shares) {
    if (!share.may_merge) return false;
    bytes += share.bytes;
    runs += share.runs;
    hulls += share.hull.length;
    all = joined(all, share.hull);
    takers += share.bytes > 0 ? 1 : 0;
  }
  // From the page cache, sifting a few times a rank's own bytes costs less than an exchange.
  const bool is_sifted = direction == Direction::read && hulls <= 4 * bytes;
  if (shares[0].is_local && (is_sifted || bytes >= runs * large_run / 8)) return false;
  const bool are_neighbours = hulls > all.length || 2 * bytes > all.length;
  return shares[0].collective_buffering && takers > 1 && are_neighbours && bytes < runs * large_run;
}

Aggregators::Aggregators(const Comm& comm) : ranks(comm.size()) {
  const Hosts hosts(comm);
  std::vector<int> place_on_host(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    place_on_host[rank] = hosts.place_of(rank);
    if (place_on_host[rank] < aggregators_per_host) ++usual_count;
  }
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::sort(ranks, {}, [&](int rank) { return std::pair(place_on_host[rank], rank); });
}

Merger::Merger(coll::Exchange& x, const PosixFile& file, Direction direction,
               std::span<const Share> shares, const Aggregators& aggregators, Failure& failure)
    : x_(x),
      file_(file),
      direction_(direction),
      failure_(failure),
      window_bytes_(shares[0].window_bytes) {
  Run all{0, 0};
  for (const Share& share : shares) all = joined(all, share.hull);
  // A page cache has no stripes to keep whole, so the aggregators share even a short range.
  const std::int64_t even = std::max(large_run, (all.length - 1) / shares[0].aggregators + 1);
  while (shares[0].is_local && window_bytes_ / 2 >= even) window_bytes_ /= 2;
  first_window_ = all.displacement / window_bytes_;
  const std::int64_t windows = (end_of(all) - 1) / window_bytes_ - first_window_ + 1;
  aggregators_ =
      std::span(aggregators.ranks).first(std::min<std::int64_t>(windows, shares[0].aggregators));
  const auto first_round = [&](const Share& share) {
    return share.bytes > 0 ? round_of(share.hull.displacement) : never;
  };
  own_round_ = first_round(shares[x.rank()]);
  if (std::ranges::find(aggregators_, x.rank()) == aggregators_.end()) return;
  for (const Share& share : shares) next_rounds_.push_back(first_round(share));
}

// All ranks take their rounds in order, so the earliest unfinished step always has all its parties.
Task Merger::move(Selection selection, Buffer data) {
  selection_ = selection;
  data_ = data;
  for (std::int64_t round = next_round(); round != never; round = next_round()) {
    cut_parcels(round);
    post_headers(round);
    co_await x_.finished();
    post_descriptions();
    co_await x_.finished();
    open_window();
    if (direction_ == Direction::read) move_window();
    post_data();
    co_await x_.finished();
    if (direction_ == Direction::write) move_window();
  }
}

std::int64_t Merger::round_of(std::int64_t position) const {
  return (position / window_bytes_ - first_window_) / std::ssize(aggregators_);
}

std::int64_t Merger::next_round() const {
  return next_rounds_.empty() ? own_round_ : std::ranges::min(next_rounds_);
}

void Merger::cut_parcels(std::int64_t round) {
  own_.clear();
  if (round != own_round_) return;
  std::int64_t window = first_window_ + round * std::ssize(aggregators_);
  for (const int aggregator : aggregators_) {
    Parcel& parcel = own_.emplace_back(Parcel{aggregator});
    const Selection rest =
        selection_.part(done_, std::min(selection_.length - done_, window_bytes_));
    const Selection inside = rest.part(0, rest.bytes_before(++window * window_bytes_));
    if (inside.length == 0) continue;
    parcel.description =
        describe(*slice(*inside.type, inside.origin, inside.offset, inside.length));
    parcel.header = {.hull = inside.hull(), .description_bytes = std::ssize(parcel.description)};
    parcel.type = slice(data_.type->on_host(), 0, done_, inside.length);
    done_ += inside.length;
  }
  own_round_ = done_ < selection_.length ? round_of(selection_.position_of(done_)) : never;
  for (Parcel& parcel : own_) parcel.header.next_round = own_round_;
}

void Merger::post_headers(std::int64_t round) {
  gathered_.clear();
  for (int rank = 0; rank < std::ssize(next_rounds_); ++rank) {
    if (next_rounds_[rank] == round) gathered_.push_back({rank});
  }
  for (Parcel& parcel : gathered_) x_.receive(record_buffer(parcel.header), parcel.peer);
  for (Parcel& parcel : own_) x_.send(record_buffer(parcel.header), parcel.peer);
}

void Merger::post_descriptions() {
  for (const Parcel& parcel : gathered_) next_rounds_[parcel.peer] = parcel.header.next_round;
  const auto is_empty = [](const Parcel& parcel) { return parcel.header.description_bytes == 0; };
  const auto description_of = [](Parcel& parcel) {
    parcel.description.resize(parcel.header.description_bytes);
    return byte_buffer(parcel.description.data(), parcel.header.description_bytes);
  };
  std::erase_if(gathered_, is_empty);
  std::erase_if(own_, is_empty);
  for (Parcel& parcel : gathered_) x_.receive(description_of(parcel), parcel.peer);
  for (Parcel& parcel : own_) x_.send(description_of(parcel), parcel.peer);
}

void Merger::open_window() {
  used_ = {0, 0};
  for (const Parcel& parcel : gathered_) used_ = joined(used_, parcel.header.hull);
  window_.reset();  // Never two at once.
  window_ = std::make_unique_for_overwrite<std::byte[]>(used_.length);
  file_start_ = displaced(window_.get(), -used_.displacement);
  coverage_.reset(used_);
  for (Parcel& parcel : gathered_) {
    parcel.type = rebuild(parcel.description);
    coverage_.add(*parcel.type);
  }
}

void Merger::post_data() {
  const bool is_write = direction_ == Direction::write;
  // Gives this rank's parcel for itself, which needs no message.
  const auto post = [&](const std::vector<Parcel>& parcels, void* base, bool sends) {
    Buffer kept = coll::nothing();
    for (const Parcel& parcel : parcels) {
      const bool is_on_gpu = &parcels == &own_ && data_.type->is_on_gpu();
      const Buffer buffer{base, 1, is_on_gpu ? &parcel.type->on_gpu() : parcel.type.get()};
      if (parcel.peer == x_.rank()) {
        kept = buffer;
      } else if (sends) {
        x_.send(buffer, parcel.peer);
      } else {
        x_.receive(buffer, parcel.peer);
      }
    }
    return kept;
  };
  const Buffer in_window = post(gathered_, file_start_, !is_write);
  const Buffer in_buffer = post(own_, data_.base, is_write);
  copy(is_write ? in_buffer : in_window, is_write ? in_window : in_buffer);
}

// A write leaves out every gap, since the window does not hold what belongs there.
void Merger::move_window() {
  const auto write = [&](Run run) { file_.write(run, displaced(file_start_, run.displacement)); };
  const auto read = [&](Run run) {
    if (file_.read(run, displaced(file_start_, run.displacement)) == run.length) return;
    fail(ErrorClass::io, file_.path(), " became shorter while it was being read");
  };
  failure_.attempt([&] {
    const PosixFile::Coherence coherence(file_, used_, direction_);
    if (direction_ == Direction::write) return coverage_.for_each_stretch(0, write);
    coverage_.for_each_stretch(cheap_gap, read);
  });
}

}  // namespace tagline::io
