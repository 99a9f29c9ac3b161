#include "libmpi/support/send_buffers.hpp"

#include "libmpi/support/request_arguments.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/session.hpp"

namespace tagline {
namespace {

Ref<p2p::SendBuffer> buffer_in(const Ref<Object>& place) {
  return static_cast<p2p::SendBuffer*>(place.get());
}

}  // namespace

Ref<Object>& process_send_buffer() { return Engine::current().send_buffer; }

p2p::SendBuffer& send_buffer_for(Comm& comm) {
  Session* session = Session::of(comm.group());
  const Ref<Object>& place = comm.send_buffer                  ? comm.send_buffer
                             : session && session->send_buffer ? session->send_buffer
                                                               : process_send_buffer();
  if (!place) fail(ErrorClass::buffer, "no buffer is attached; call MPI_Buffer_attach");
  if (session) session->adopt(*buffer_in(place));
  return *buffer_in(place);
}

void attach_buffer(Ref<Object>& place, void* buffer, MPI_Count size) {
  if (place) fail(ErrorClass::buffer, "a buffer is already attached; detach it first");
  std::optional<std::int64_t> capacity;
  if (buffer != MPI_BUFFER_AUTOMATIC) {
    if (size < 0) fail(ErrorClass::arg, "size ", size, " is negative");
    if (!buffer && size > 0) fail(ErrorClass::buffer, "the buffer is a null pointer");
    capacity = size;
  }
  place = make<p2p::SendBuffer>(Engine::current().services().progress, buffer, capacity);
}

// Detaching nothing gives a null buffer: libraries do it to save and restore their caller's.
std::int64_t detach_buffer(Ref<Object>& place, void* buffer_addr) {
  void*& address = arg::out(static_cast<void**>(buffer_addr), "buffer_addr");
  const auto buffer = buffer_in(std::exchange(place, nullptr));
  address = buffer ? buffer->address() : nullptr;
  if (!buffer) return 0;
  buffer->flush();
  return buffer->capacity();
}

void flush_buffer(const Ref<Object>& place) {
  if (place) buffer_in(place)->flush();
}

MPI_Request start_buffer_flush(const Ref<Object>& place, ErrorTarget* owner) {
  return publish_started(place ? buffer_in(place)->start_flush(owner) : nullptr);
}

}  // namespace tagline
