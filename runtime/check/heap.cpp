#include "runtime/check/heap.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runtime/check/memory_map.hpp"

namespace tagline::check {
namespace {

// The word before a block holds the distance to the next block, and these flags.
constexpr std::uintptr_t previous_in_use = 1;
constexpr std::uintptr_t is_mapped_alone = 2;
constexpr std::uintptr_t all_flags = 15;
constexpr std::uintptr_t tag_bytes = 8;
constexpr std::uintptr_t block_alignment = 16;
constexpr std::uintptr_t least_distance = 32;

constinit std::int64_t steps_allowed = 4'000'000;

[[gnu::no_sanitize("address", "thread")]] std::uintptr_t word_at(std::uintptr_t address) {
  return *reinterpret_cast<const volatile std::uintptr_t*>(address);
}

std::uintptr_t tag_of(std::uintptr_t block) { return word_at(block - tag_bytes); }
std::uintptr_t next_block(std::uintptr_t block) { return block + (tag_of(block) & ~all_flags); }

// A long block has pages of its own, and is known only by its start.
std::optional<HeapBlock> mapped_block_at(std::uintptr_t address) {
  static const std::uintptr_t page_bytes = getpagesize();
  const std::uintptr_t page = address - block_alignment;
  if (page % page_bytes != 0 || word_at(page) != 0) return {};
  const std::uintptr_t bytes = tag_of(address) - is_mapped_alone;
  if (bytes == 0 || bytes % page_bytes != 0) return {};
  return HeapBlock{{address, page + bytes}};
}

// The chain must end exactly with the heap. Otherwise another thread has changed it meanwhile, or
// it is not glibc's.
std::optional<HeapBlock> walk_to(std::uintptr_t address) {
  std::optional<HeapBlock> found;
  for (std::uintptr_t block = main_heap().start + block_alignment; --steps_allowed > 0;) {
    const std::uintptr_t next = next_block(block);
    const std::uintptr_t end = main_heap().end + block_alignment;
    if (next < block + least_distance || next > end) break;
    const Span span{block, next - tag_bytes};
    if (span.holds({address, address + 1}))
      found = {span, next == end || (tag_of(next) & previous_in_use) == 0};
    if (next == end) return found;
    block = next;
  }
  return {};
}

// A short block that is freed stays in use as far as the tags show, but gets this as its second
// word.
std::uintptr_t mark_of_cached_blocks() {
  static const std::uintptr_t mark = [] {
    // Taking a block makes room in the cache, if that was full.
    auto* block = static_cast<volatile std::uintptr_t*>(std::malloc(24));
    if (!block) return std::uintptr_t{0};
    block[1] = 0;
    const volatile auto address = reinterpret_cast<std::uintptr_t>(block + 1);
    std::free(const_cast<std::uintptr_t*>(block));
    return word_at(address);
  }();
  return mark;
}

}  // namespace

std::optional<HeapBlock> heap_block_at(std::uintptr_t address) {
  return main_heap().holds({address, address + 1}) ? walk_to(address) : mapped_block_at(address);
}

bool seems_sound(Span buffer) {
  steps_allowed += 4;
  const Span heap = main_heap();
  if (!heap.holds({buffer.start - tag_bytes, buffer.start})) {
    const std::optional<HeapBlock> block = mapped_block_at(buffer.start);
    return !block || block->span.holds(buffer);
  }
  if (buffer.start % block_alignment != 0) return true;
  const std::uintptr_t next = next_block(buffer.start);
  if (next < buffer.start + least_distance || next > heap.end) return true;
  return buffer.end <= next - tag_bytes && (tag_of(next) & previous_in_use) != 0;
}

bool has_been_freed(const HeapBlock& block) {
  if (!main_heap().holds(block.span)) return false;
  const std::uintptr_t mark = mark_of_cached_blocks();
  if (mark != 0 && word_at(block.span.start + tag_bytes) == mark) return true;
  const std::uintptr_t next = block.span.end + tag_bytes;
  if (next_block(block.span.start) == next && (tag_of(next) & previous_in_use) != 0) return false;
  const std::optional<HeapBlock> now = walk_to(block.span.start);
  return now && (now->is_free || now->span.start != block.span.start);
}

}  // namespace tagline::check
