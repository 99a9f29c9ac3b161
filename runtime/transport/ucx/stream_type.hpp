// UCX's generic datatypes, through which Tagline and not UCX moves data into and out of segments.
#pragma once

#include <cstdint>

namespace tagline {

class SharedWriter;

// The "buffer" of a call with this datatype is a Stream.
std::uint64_t create_stream_type();
// For sending bytes that `writer` is to copy, or memcpy if it is null.
std::uint64_t create_byte_type(SharedWriter* writer);

}  // namespace tagline
