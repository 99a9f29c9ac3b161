// The blocks of glibc's malloc(), from the boundary tags that it keeps around them. So nothing has
// to be intercepted, and blocks from before MPI_Init are known too. Those of other threads' arenas
// and of other allocators are not.
#pragma once

#include <optional>

#include "runtime/check/footprint.hpp"

namespace tagline::check {

struct HeapBlock {
  Span span;  // All that the program may use, which can be 23 bytes more than it asked for.
  bool is_free = false;
};

// The address must be mapped, and protection_of() must have been asked. Finding one walks the heap,
// which is given up if that has lately taken many more steps than there were calls of
// seems_sound().
std::optional<HeapBlock> heap_block_at(std::uintptr_t address);

// A glance at the tags that a block which starts there would have.
bool seems_sound(Span buffer);

// Whether a block that was in use has been freed since.
bool has_been_freed(const HeapBlock& block);

}  // namespace tagline::check
