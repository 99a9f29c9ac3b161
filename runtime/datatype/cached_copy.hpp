// Copying data that another core may have just written, or will read next.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tagline {

// Like memmove. That copies long runs with `rep movsb`, which on AMD's processors before Zen 5 can
// drop the lines from the cache that the two cores share, and so take twice as long.
void copy_cached(void* to, const void* from, std::int64_t length) noexcept;
// The same, into memory that another core has read last. The two must not overlap.
void copy_to_shared(void* to, const void* from, std::int64_t length) noexcept;
// True if that does not read the lines first, so that streaming stores can gain nothing.
bool overwrites_without_reading();

}  // namespace tagline
