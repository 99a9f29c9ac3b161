// Packing into a transport's segment, which another core has read last and will read next.
#pragma once

#include "runtime/datatype/buffer.hpp"

namespace tagline {

// Like pack(). The caller holds the engine lock.
void pack_segment(const Buffer& from, std::int64_t offset, void* out, std::int64_t length) noexcept;

}  // namespace tagline
