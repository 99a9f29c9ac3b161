// Copying with stores that go past the caches.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tagline {

// Without them, copy_streaming() is memcpy.
bool has_streaming_stores();

// Other cores may see later stores before these, unless finish_streaming() comes in between.
void copy_streaming(std::byte* to, const std::byte* from, std::int64_t length);
void finish_streaming();

}  // namespace tagline
