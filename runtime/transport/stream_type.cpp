#include "runtime/transport/stream_type.hpp"

#include <algorithm>

#include "runtime/datatype/stream.hpp"
#include "runtime/transport/ucx.hpp"

namespace tagline {
namespace {

Stream& stream_of(void* state) { return *static_cast<Stream*>(state); }

void* start_pack(void* /*context*/, const void* stream, size_t /*count*/) {
  return const_cast<void*>(stream);
}

void* start_unpack(void* /*context*/, void* stream, size_t /*count*/) { return stream; }

size_t packed_size(void* state) { return stream_of(state).size(); }

// Newer UCX offers more room than there is data left.
size_t pack(void* state, size_t offset, void* out, size_t room) {
  const auto length = static_cast<std::int64_t>(std::min(room, packed_size(state) - offset));
  return stream_of(state).read(static_cast<std::int64_t>(offset), out, length);
}

// The stream keeps its errors for later: UCX would abandon a rendezvous half-way.
ucs_status_t unpack(void* state, size_t offset, const void* in, size_t length) {
  stream_of(state).write(static_cast<std::int64_t>(offset), in, static_cast<std::int64_t>(length));
  return UCS_OK;
}

// The Transfer owns the stream, because UCX skips this call for a cancelled receive.
void finish(void* /*state*/) {}

}  // namespace

std::uint64_t create_stream_type() {
  const ucp_generic_dt_ops_t operations{start_pack, start_unpack, packed_size,
                                        pack,       unpack,       finish};
  ucp_datatype_t type = 0;
  check_ucx(ucx.ucp_dt_create_generic(&operations, nullptr, &type), "create a datatype");
  return type;
}

}  // namespace tagline
