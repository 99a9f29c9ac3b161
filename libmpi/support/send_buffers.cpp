#include "libmpi/support/send_buffers.hpp"

#include "libmpi/support/request_arguments.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/session.hpp"

namespace tagline {
Ref<p2p::SendBuffer>& process_send_buffer() { return Engine::current().send_buffer; }

p2p::SendBuffer& send_buffer_for(Comm& comm) {
  Session* session = comm.group().session().get();
  const Ref<p2p::SendBuffer>& place = comm.send_buffer                  ? comm.send_buffer
                                      : session && session->send_buffer ? session->send_buffer
                                                                        : process_send_buffer();
  if (!place) fail(ErrorClass::buffer, "no buffer is attached; call MPI_Buffer_attach");
  if (session) session->adopt(*place);
  return *place;
}

void attach_buffer(Ref<p2p::SendBuffer>& place, void* buffer, MPI_Count size) {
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
std::int64_t detach_buffer(Ref<p2p::SendBuffer>& place, void* buffer_addr) {
  void*& address = arg::out(static_cast<void**>(buffer_addr), "buffer_addr");
  const auto buffer = std::exchange(place, nullptr);
  address = buffer ? buffer->address() : nullptr;
  if (!buffer) return 0;
  buffer->flush();
  return buffer->capacity();
}

void flush_buffer(const Ref<p2p::SendBuffer>& place) {
  if (place) place->flush();
}

MPI_Request start_buffer_flush(const Ref<p2p::SendBuffer>& place, ErrorTarget* owner) {
  return publish_started(place ? place->start_flush(owner) : nullptr);
}

}  // namespace tagline
