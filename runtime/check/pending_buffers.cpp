#include "runtime/check/pending_buffers.hpp"

#include <bit>
#include <cinttypes>
#include <cstdio>

#include "runtime/base/lasting.hpp"
#include "runtime/check/bounds.hpp"

namespace tagline::check {
namespace {

std::string addresses_of(const Footprint& footprint) {
  char words[40];
  std::snprintf(words, sizeof words, "%#" PRIxPTR "-%#" PRIxPTR, footprint.span().start,
                footprint.span().end - 1);
  return words;
}

}  // namespace

struct BufferUse::Tables {
  Table read;
  Table written;
};

const BufferUse* BufferUse::find_overlap(const Table& table, Footprint BufferUse::* side,
                                         const Footprint& footprint) const {
  // Many columns of one matrix may be pending, and each has all the others within its span.
  int comparisons_left = 8;
  const Span span = footprint.span();
  for (auto entry = table.begin(); entry != table.end() && !span.is_empty();) {
    const int width = entry->first.first;
    const std::uintptr_t reach = std::min(span.start, (std::uintptr_t{2} << (width - 1)) - 1);
    for (entry = table.lower_bound({width, span.start - reach});
         entry != table.end() && entry->first < Key{width, span.end}; ++entry) {
      const Footprint& other = entry->second->*side;
      if (!span.overlaps(other.span())) continue;
      if (footprint.overlaps(other)) return entry->second;
      if (--comparisons_left == 0) return nullptr;
    }
    entry = table.lower_bound({width + 1, 0});
  }
  return nullptr;
}

void BufferUse::check() const {
  if (!read.is_empty()) check_bounds(read, false, site_);
  if (!written.is_empty()) check_bounds(written, true, site_);
  if (read.overlaps(written)) {
    accuse(
        "a call's send and receive buffers overlap; use MPI_IN_PLACE or MPI_Sendrecv_replace, or a "
        "copy",
        {own_part(site_, "")});
  }
  if (written.buffers().size() > 1 && written.overlaps_itself())
    accuse("the blocks of a receive buffer overlap", {own_part(site_, "")});

  const Tables& held = lasting<Tables>();
  if (const BufferUse* other = find_overlap(held.written, &BufferUse::written, written)) {
    accuse(
        "two pending operations receive into the same memory",
        {own_part(other->site_, text("is not complete, and writes ", addresses_of(other->written))),
         own_part(site_, text("writes ", addresses_of(written)))});
  }
  if (const BufferUse* other = find_overlap(held.written, &BufferUse::written, read)) {
    accuse(
        "a buffer is sent while a receive into it is pending",
        {own_part(other->site_, text("is not complete, and writes ", addresses_of(other->written))),
         own_part(site_, text("reads ", addresses_of(read)))});
  }
  if (const BufferUse* other = find_overlap(held.read, &BufferUse::read, written)) {
    accuse("a buffer is received into while a send from it is pending",
           {own_part(other->site_, text("is not complete, and reads ", addresses_of(other->read))),
            own_part(site_, text("writes ", addresses_of(written)))});
  }
}

void BufferUse::hold() {
  const auto enter = [&](Table& table, Span span) {
    return table.emplace(Key{std::bit_width(span.end - span.start), span.start}, this);
  };
  if (!written.is_empty()) held_written_ = enter(lasting<Tables>().written, written.span());
  if (read.is_empty()) return;
  held_read_ = enter(lasting<Tables>().read, read.span());
  checksum_ = read.checksum();
}

void BufferUse::release() {
  if (held_read_ && (mapping_fault(read, false) || read.checksum() != checksum_)) {
    accuse(
        "a buffer was changed or freed while a send from it was pending",
        {own_part(site_, "began the send"), own_part(standing().sites.current(), "completed it")});
  }
  forget();
}

void BufferUse::forget() {
  if (held_read_) lasting<Tables>().read.erase(*held_read_);
  if (held_written_) lasting<Tables>().written.erase(*held_written_);
  held_read_ = held_written_ = std::nullopt;
}

}  // namespace tagline::check
