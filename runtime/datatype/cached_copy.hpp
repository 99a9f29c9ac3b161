// Copying data that another core may have just written, or will read next.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tagline {

// Like memmove. That copies long runs with `rep movsb`, which on AMD's processors can drop the
// lines from the cache that the two cores share, and so take twice as long.
void copy_cached(void* to, const void* from, std::int64_t length) noexcept;

}  // namespace tagline
