#include "runtime/check/bounds.hpp"

#include <bit>

#include "runtime/check/heap.hpp"
#include "runtime/check/memory_map.hpp"
#include "runtime/check/variables.hpp"
#include "runtime/datatype/contents.hpp"

namespace tagline::check {
namespace {

// With those, a type may lead from one variable to another.
bool has_byte_displacements(const Datatype& type) {
  if (type.is_predefined()) return false;
  const Contents* contents = type.contents();
  return !contents || !contents->addresses.empty() || !contents->large_counts.empty() ||
         (!contents->types.empty() && has_byte_displacements(*contents->types.front()));
}

// What must lie within one variable or block (MPI 5.0, 5.1.12).
Span sequential_span(const Buffer& buffer) {
  const Span all = span_of(buffer);
  return has_byte_displacements(*buffer.type)
             ? Span{all.start, all.end - buffer.type->true_extent() + 1}
             : all;
}

// Finding what a buffer lies in takes microseconds, or a walk of the heap. So a call site has that
// done for its first buffers, for each that is longer than any before, and then ever more seldom.
bool is_worth_a_search(Span span, Site& site) {
  const bool is_longest = span.end - span.start > site.longest;
  if (is_longest) site.longest = span.end - span.start;
  ++site.buffers;
  return site.buffers <= 8 || is_longest ||
         std::has_single_bit(static_cast<std::uint64_t>(site.buffers));
}

void accuse_of_overrun(const Site& site, Span buffer, Span room, const std::string& owner) {
  accuse(text("a buffer overruns ", owner),
         {own_part(site, text("names ",
                              counted(static_cast<std::int64_t>(buffer.end - buffer.start), "byte"),
                              " where there is room for ", room.end - buffer.start))});
}

void check_owner(const Buffer& buffer, Site& site) {
  const Span span = sequential_span(buffer);
  const bool searches = is_worth_a_search(span, site);
  if (!searches && seems_sound(span)) return;
  if (const std::optional<HeapBlock> block = heap_block_at(span.start)) {
    if (block->is_free)
      accuse("a buffer lies in a heap block that has been freed", {own_part(site, "")});
    if (!block->span.holds(span)) accuse_of_overrun(site, span, block->span, "its heap block");
  } else if (const auto variable = searches ? variable_at(span.start) : std::nullopt) {
    if (!variable->span.holds(span))
      accuse_of_overrun(site, span, variable->span, text("the variable '", variable->name, "'"));
  }
}

}  // namespace

const char* mapping_fault(const Footprint& footprint, bool is_written) {
  if (footprint.is_on_gpu()) return nullptr;
  const Protection wanted = is_written ? Protection::writable : Protection::read_only;
  // One that reaches from variable to variable has gaps that need not be mapped.
  const bool is_compact = footprint.span().end - footprint.span().start < (1U << 30);
  if (is_compact && protection_of(footprint.span(), wanted) >= wanted) return nullptr;
  for (const Span run : footprint.runs()) {
    const Protection found = protection_of(run, wanted);
    if (found >= wanted) continue;
    return found == Protection::unmapped    ? "is not mapped"
           : found == Protection::read_only ? "is read-only"
                                            : "cannot be accessed";
  }
  return nullptr;
}

void check_bounds(const Footprint& footprint, bool is_written, Site& site) {
  if (const char* fault = mapping_fault(footprint, is_written)) {
    const Span span = footprint.span();
    accuse(
        text("a buffer ", fault),
        {own_part(site, text(is_written ? "writes " : "reads ",
                             counted(static_cast<std::int64_t>(span.end - span.start), "byte")))});
  }
  for (const Buffer& buffer : footprint.buffers()) {
    if (!buffer.type->is_on_gpu()) check_owner(buffer, site);
  }
}

}  // namespace tagline::check
