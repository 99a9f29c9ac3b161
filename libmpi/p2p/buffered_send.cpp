// Buffered sends, and the buffers that the process and communicators attach for them.
#include "libmpi/p2p/arguments.hpp"
#include "libmpi/support/send_buffers.hpp"

using namespace tagline;

namespace {

void send(Comm& comm, const p2p::Outgoing& message, observe::Form form = observe::Form::blocking) {
  if (observe::is_on) observe::announce(comm, form, message, observe::Mode::buffered);
  if (message.destination != null_process) send_buffer_for(comm).send(comm, message);
}

int start_send(const MpiFunction& call, const void* buf, MPI_Count count, MPI_Datatype datatype,
               int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    send(c, arg::outgoing(c, buf, count, datatype, dest, tag), observe::Form::nonblocking);
    result = publish_started(nullptr);
  });
}

int prepare_send(const MpiFunction& call, const void* buf, MPI_Count count, MPI_Datatype datatype,
                 int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    if (observe::is_on)
      observe::announce(c, observe::Form::persistent, message, observe::Mode::buffered);
    result = publish_persistent(p2p::make_buffered_send(c, message, send_buffer_for));
  });
}

}  // namespace

int PMPI_Bsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
               MPI_Comm comm) {
  return guarded(fn::Bsend, comm,
                 [&](Comm& c) { send(c, arg::outgoing(c, buf, count, datatype, dest, tag)); });
}

int PMPI_Bsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                 MPI_Comm comm) {
  return guarded(fn::Bsend_c, comm,
                 [&](Comm& c) { send(c, arg::outgoing(c, buf, count, datatype, dest, tag)); });
}

int PMPI_Ibsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                MPI_Request* request) {
  return start_send(fn::Ibsend, buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Ibsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return start_send(fn::Ibsend_c, buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Bsend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                    MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Bsend_init, buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Bsend_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Bsend_init_c, buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Buffer_attach(void* buffer, int size) {
  return guarded(fn::Buffer_attach, [&] { attach_buffer(process_send_buffer(), buffer, size); });
}

int PMPI_Buffer_attach_c(void* buffer, MPI_Count size) {
  return guarded(fn::Buffer_attach_c, [&] { attach_buffer(process_send_buffer(), buffer, size); });
}

int PMPI_Buffer_detach(void* buffer_addr, int* size) {
  return guarded(fn::Buffer_detach,
                 [&] { detach_buffer(process_send_buffer(), buffer_addr, size); });
}

int PMPI_Buffer_detach_c(void* buffer_addr, MPI_Count* size) {
  return guarded(fn::Buffer_detach_c,
                 [&] { detach_buffer(process_send_buffer(), buffer_addr, size); });
}

int PMPI_Buffer_flush() {
  return guarded(fn::Buffer_flush, [&] { flush_buffer(process_send_buffer()); });
}

int PMPI_Buffer_iflush(MPI_Request* request) {
  return guarded(fn::Buffer_iflush, [&] {
    MPI_Request& result = arg::out(request, "request");
    result = start_buffer_flush(process_send_buffer(), nullptr);
  });
}

int PMPI_Comm_attach_buffer(MPI_Comm comm, void* buffer, int size) {
  return guarded(fn::Comm_attach_buffer, comm,
                 [&](Comm& c) { attach_buffer(c.send_buffer, buffer, size); });
}

int PMPI_Comm_attach_buffer_c(MPI_Comm comm, void* buffer, MPI_Count size) {
  return guarded(fn::Comm_attach_buffer_c, comm,
                 [&](Comm& c) { attach_buffer(c.send_buffer, buffer, size); });
}

int PMPI_Comm_detach_buffer(MPI_Comm comm, void* buffer_addr, int* size) {
  return guarded(fn::Comm_detach_buffer, comm,
                 [&](Comm& c) { detach_buffer(c.send_buffer, buffer_addr, size); });
}

int PMPI_Comm_detach_buffer_c(MPI_Comm comm, void* buffer_addr, MPI_Count* size) {
  return guarded(fn::Comm_detach_buffer_c, comm,
                 [&](Comm& c) { detach_buffer(c.send_buffer, buffer_addr, size); });
}

int PMPI_Comm_flush_buffer(MPI_Comm comm) {
  return guarded(fn::Comm_flush_buffer, comm, [&](Comm& c) { flush_buffer(c.send_buffer); });
}

int PMPI_Comm_iflush_buffer(MPI_Comm comm, MPI_Request* request) {
  return guarded(fn::Comm_iflush_buffer, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    result = start_buffer_flush(c.send_buffer, &c);
  });
}

PROFILING_ALIASES(p2p_buffered_send);
