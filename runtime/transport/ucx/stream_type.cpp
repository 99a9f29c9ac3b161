#include "runtime/transport/ucx/stream_type.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/log.hpp"
#include "runtime/datatype/stream.hpp"
#include "runtime/transport/shm/channel.hpp"
#include "runtime/transport/ucx/library.hpp"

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
  // The real data would overwrite a ready-to-send, but an unpack callback or a watcher must not see
  // one.
  if (length == rts_bytes && std::memcmp(in, own_rts().data(), length) == 0) return UCS_OK;
  stream_of(state).write(static_cast<std::int64_t>(offset), in, static_cast<std::int64_t>(length));
  return UCS_OK;
}

// The Transfer owns the stream, because UCX skips this call for a cancelled receive.
void finish(void* state) { stream_of(state).flush(); }

void* open_bytes(void* writer, const void* bytes, size_t count) noexcept {
  const Buffer buffer = byte_buffer(bytes, static_cast<std::int64_t>(count));
  return or_die([&] { return Stream::open(buffer, static_cast<SharedWriter*>(writer)).detach(); });
}

void close_bytes(void* state) { stream_of(state).release(); }

ucp_datatype_t create_type(const ucp_generic_dt_ops_t& operations, void* context) {
  ucp_datatype_t type = 0;
  check_ucx(ucx.ucp_dt_create_generic(&operations, context, &type), "create a datatype");
  return type;
}

}  // namespace

std::uint64_t create_stream_type() {
  return create_type({start_pack, start_unpack, packed_size, pack, unpack, finish}, nullptr);
}

std::uint64_t create_byte_type(SharedWriter* writer) {
  return create_type({open_bytes, nullptr, packed_size, pack, nullptr, close_bytes}, writer);
}

}  // namespace tagline
