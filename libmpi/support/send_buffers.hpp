// The bodies that the process, communicators and sessions share for their attached buffers.
#pragma once

#include "libmpi/support/arguments.hpp"
#include "runtime/p2p/send_buffer.hpp"

namespace tagline {

// The place of the buffer that MPI_Buffer_attach names.
Ref<p2p::SendBuffer>& process_send_buffer();

// The communicator's own buffer if it has one, else its session's, and else the process's.
p2p::SendBuffer& send_buffer_for(Comm& comm);

void attach_buffer(Ref<p2p::SendBuffer>& place, void* buffer, MPI_Count size);
// Waits for the buffer's messages, stores its address at `buffer_addr`, and gives its size.
std::int64_t detach_buffer(Ref<p2p::SendBuffer>& place, void* buffer_addr);
void flush_buffer(const Ref<p2p::SendBuffer>& place);
MPI_Request start_buffer_flush(const Ref<p2p::SendBuffer>& place, ErrorTarget* owner);

template <class Size>
void detach_buffer(Ref<p2p::SendBuffer>& place, void* buffer_addr, Size* size) {
  Size& result = arg::out(size, "size");
  result = or_undefined<Size>(detach_buffer(place, buffer_addr));
}

}  // namespace tagline
