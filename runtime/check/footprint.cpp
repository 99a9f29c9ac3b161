#include "runtime/check/footprint.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/datatype/runs.hpp"

namespace tagline::check {
namespace {

using TwoLanes [[gnu::vector_size(16)]] = std::uint64_t;
using FourLanes [[gnu::vector_size(32)]] = std::uint64_t;

constexpr std::uint64_t fold_factor = 0x100000001b3;

// Fletcher's sums, in several lanes. A general hash would take longer than the message itself.
template <class Lanes>
[[gnu::always_inline]] inline std::uint64_t sum_in_lanes(const std::byte* bytes,
                                                         std::int64_t length) {
  constexpr std::int64_t row_bytes = sizeof(Lanes);
  Lanes sums{};
  Lanes sums_of_sums{};
  const auto add = [&](const std::byte* first, std::size_t count) __attribute__((always_inline)) {
    Lanes row{};
    std::memcpy(&row, first, count);
    // Without the shift, changes to the signs of an even number of doubles would cancel.
    sums_of_sums += sums += row ^ row >> 32;
  };
  for (; length >= row_bytes; bytes += row_bytes, length -= row_bytes) add(bytes, row_bytes);
  add(bytes, length);
  std::uint64_t folded = 0;
  for (int i = 0; i < row_bytes / 8; ++i)
    folded = (folded * fold_factor + sums[i]) * fold_factor + sums_of_sums[i];
  return folded;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::uint64_t sum_with_avx2(const std::byte* bytes, std::int64_t length) {
  return sum_in_lanes<FourLanes>(bytes, length);
}
#endif

std::uint64_t sum_of(const std::byte* bytes, std::int64_t length) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return sum_with_avx2(bytes, length);
#endif
  return sum_in_lanes<TwoLanes>(bytes, length);
}

}  // namespace

Span span_of(const Buffer& buffer) {
  if (buffer.count == 0 || buffer.bytes() == 0) return {};
  const auto first = reinterpret_cast<std::uintptr_t>(buffer.start());
  const auto last = reinterpret_cast<std::uintptr_t>(buffer.slice(buffer.count - 1, 1).start());
  return {std::min(first, last), std::max(first, last) + buffer.type->true_extent()};
}

void Footprint::add(const Buffer& buffer) {
  const Span added = span_of(buffer);
  if (added.is_empty()) return;
  if (is_empty()) {
    first_ = buffer;
    span_ = added;
    return;
  }
  if (several_.empty()) several_.push_back(first_);
  several_.push_back(buffer);
  span_ = {std::min(span_.start, added.start), std::max(span_.end, added.end)};
}

std::span<const Buffer> Footprint::buffers() const {
  return several_.empty() ? std::span(&first_, is_empty() ? 0 : 1) : several_;
}

std::span<const Span> Footprint::runs() const {
  if (is_empty() || (several_.empty() && first_.is_contiguous())) return {&span_, buffers().size()};
  if (!runs_.empty()) return runs_;
  for (const Buffer& buffer : buffers()) {
    for (RunCursor cursor(buffer); !cursor.done() && runs_.size() < most_runs;) {
      const Run run = cursor.next();
      const auto start = reinterpret_cast<std::uintptr_t>(displaced(buffer.base, run.displacement));
      runs_.push_back({start, start + run.length});
    }
  }
  if (!std::ranges::is_sorted(runs_, {}, &Span::start)) std::ranges::sort(runs_, {}, &Span::start);
  return runs_;
}

bool Footprint::overlaps(const Footprint& other) const {
  if (!span_.overlaps(other.span_)) return false;
  const std::span<const Span> mine = runs();
  const std::span<const Span> theirs = other.runs();
  for (auto a = mine.begin(), b = theirs.begin(); a != mine.end() && b != theirs.end();) {
    if (a->overlaps(*b)) return true;
    a->end <= b->end ? ++a : ++b;
  }
  return false;
}

bool Footprint::overlaps_itself() const {
  const std::span<const Span> all = runs();
  return std::ranges::adjacent_find(all, &Span::overlaps) != all.end();
}

bool Footprint::is_on_gpu() const {
  return std::ranges::any_of(buffers(), [](const Buffer& one) { return one.type->is_on_gpu(); });
}

std::uint64_t Footprint::checksum() const {
  std::uint64_t sum = 0;
  for (const Buffer& buffer : buffers()) {
    if (buffer.is_contiguous()) {
      sum = sum * fold_factor + sum_of(buffer.start(), buffer.bytes());
      continue;
    }
    std::byte piece[8192];
    for (std::int64_t offset = 0; offset < buffer.bytes(); offset += sizeof piece) {
      const auto length = std::min<std::int64_t>(sizeof piece, buffer.bytes() - offset);
      pack(buffer, offset, piece, length);
      sum = sum * fold_factor + sum_of(piece, length);
    }
  }
  return sum;
}

}  // namespace tagline::check
