#include "runtime/rma/attachments.hpp"

#include <cinttypes>
#include <cstdio>

#include "runtime/datatype/runs.hpp"

namespace tagline::rma {
namespace {

std::int64_t address_of(const void* pointer) { return reinterpret_cast<std::intptr_t>(pointer); }

std::string spell(std::int64_t address) {
  char digits[24];
  std::snprintf(digits, sizeof digits, "0x%" PRIx64, static_cast<std::uint64_t>(address));
  return digits;
}

}  // namespace

void Attachments::attach(const void* base, std::int64_t size) {
  if (size == 0) {
    empty_.insert(base);
    return;
  }
  const std::int64_t start = address_of(base);
  std::int64_t end = 0;
  if (__builtin_add_overflow(start, size, &end)) {
    fail(ErrorClass::size, size, " bytes at ", spell(start), " pass the end of memory");
  }
  const auto next = starts_by_end_.upper_bound(start);
  if (next != starts_by_end_.end() && next->second < end) {
    fail(ErrorClass::rma_attach, size, " bytes at ", spell(start), " overlap the ",
         next->first - next->second, " that are attached at ", spell(next->second));
  }
  starts_by_end_.emplace(end, start);
}

void Attachments::detach(const void* base) {
  // An empty region goes first, since it may share its base with one that is still in use.
  if (empty_.extract(base)) return;
  const auto region = starts_by_end_.upper_bound(address_of(base));
  if (region == starts_by_end_.end() || region->second != address_of(base)) {
    fail(ErrorClass::base, "no attached region starts at ", spell(address_of(base)));
  }
  starts_by_end_.erase(region);
}

std::optional<std::int64_t> Attachments::find_gap(Reach reach) const {
  auto covered = static_cast<std::int64_t>(reach.first);
  if (covered != reach.first) return covered;
  for (auto region = starts_by_end_.upper_bound(covered); covered < reach.end; ++region) {
    if (region == starts_by_end_.end() || region->second > covered) return covered;
    covered = region->first;
  }
  return std::nullopt;
}

std::optional<std::int64_t> Attachments::find_gap(const Buffer& data, std::int64_t offset,
                                                  std::int64_t length) const {
  const __int128_t base = address_of(data.base);
  const Reach whole = reach_of(base, data.count, *data.type);
  const auto first_gap = find_gap(whole);
  // Displacements within a longer reach would overflow.
  if (!first_gap || whole.end - whole.first > INT64_MAX / 2) return first_gap;
  for (RunCursor runs(*data.type, offset, length); !runs.done();) {
    const Run run = runs.next();
    const __int128_t first = base + run.displacement;
    if (const auto gap = find_gap({first, first + run.length})) return gap;
  }
  return std::nullopt;
}

Error unattached(int rank, std::int64_t address) {
  return {ErrorClass::rma_range,
          text("address ", spell(address), " is not attached to the window at rank ", rank)};
}

}  // namespace tagline::rma
