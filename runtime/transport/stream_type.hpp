// The UCX generic datatype whose "buffer" is a Stream. UCX then packs straight into its segments.
#pragma once

#include <cstdint>

namespace tagline {

std::uint64_t create_stream_type();

}  // namespace tagline
