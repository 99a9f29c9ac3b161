// Standard, synchronous and ready sends.
#include "runtime/p2p/send.hpp"

#include "libmpi/p2p/arguments.hpp"

using namespace tagline;

namespace {

// A tiny message of a predefined type mostly leaves at once. Every store on this way counts: they
// all queue behind the last message's, which waits for a cache line of the receiver's.
[[gnu::always_inline]] inline bool sent_at_once(const void* buf, int count, MPI_Datatype datatype,
                                                int dest, int tag, MPI_Comm comm) {
  return took_fast_path<Comm, true>(comm, [&](const Comm& c) __attribute__((always_inline)) {
    const Datatype* type = HandleTraits<Datatype>::cached(datatype);
    return usually(type && type->is_dense()) && usually(count >= 0 && tag >= 0) &&
           usually(buf && buf != MPI_IN_PLACE) && usually(c.is_plain_peer(dest)) &&
           c.transport().sender.try_inline(c.peers().process(dest), c.envelope_to(dest, tag), buf,
                                           count * type->size());
  });
}

// Gives the delivery to use.
[[gnu::always_inline]] inline Delivery announce_send(Comm& comm, observe::Form form,
                                                     const p2p::Outgoing& message,
                                                     Delivery delivery) {
  if (usually(!observe::is_on)) return delivery;
  if (delivery == Delivery::standard) return observe::announce(comm, form, message);
  observe::announce(comm, form, message, observe::Mode::synchronous);
  return delivery;
}

int send(const MpiFunction& call, Delivery delivery, const void* buf, MPI_Count count,
         MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    const Delivery chosen = announce_send(c, observe::Form::blocking, message, delivery);
    p2p::send(c, message, chosen);
  });
}

int start_send(const MpiFunction& call, Delivery delivery, const void* buf, MPI_Count count,
               MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    MPI_Request& result = arg::out(request, "request");
    const Delivery chosen = announce_send(c, observe::Form::nonblocking, message, delivery);
    result = publish_started(p2p::start_send(c, message, chosen));
  });
}

int prepare_send(const MpiFunction& call, Delivery delivery, const void* buf, MPI_Count count,
                 MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    MPI_Request& result = arg::out(request, "request");
    const Delivery chosen = announce_send(c, observe::Form::persistent, message, delivery);
    result = publish_persistent(p2p::make_send(c, message, chosen));
  });
}

[[gnu::flatten, gnu::noinline]] int send_guarded(const void* buf, int count, MPI_Datatype datatype,
                                                 int dest, int tag, MPI_Comm comm) {
  return send(fn::Send, Delivery::standard, buf, count, datatype, dest, tag, comm);
}

[[gnu::flatten, gnu::noinline]] int start_send_guarded(const void* buf, int count,
                                                       MPI_Datatype datatype, int dest, int tag,
                                                       MPI_Comm comm, MPI_Request* request) {
  return start_send(fn::Isend, Delivery::standard, buf, count, datatype, dest, tag, comm, request);
}

}  // namespace

[[gnu::flatten]] int PMPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                               MPI_Comm comm) {
  if (sent_at_once(buf, count, datatype, dest, tag, comm)) return MPI_SUCCESS;
  return send_guarded(buf, count, datatype, dest, tag, comm);
}

[[gnu::flatten]] int PMPI_Send_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                 int tag, MPI_Comm comm) {
  return send(fn::Send_c, Delivery::standard, buf, count, datatype, dest, tag, comm);
}

[[gnu::flatten]] int PMPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest,
                                int tag, MPI_Comm comm, MPI_Request* request) {
  if (rarely(!request) || !sent_at_once(buf, count, datatype, dest, tag, comm)) {
    return start_send_guarded(buf, count, datatype, dest, tag, comm, request);
  }
  *request = finished_request();
  return MPI_SUCCESS;
}

[[gnu::flatten]] int PMPI_Isend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                  int tag, MPI_Comm comm, MPI_Request* request) {
  return start_send(fn::Isend_c, Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}

int PMPI_Send_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Send_init, Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}

int PMPI_Send_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                     MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Send_init_c, Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}

int PMPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
               MPI_Comm comm) {
  return send(fn::Ssend, Delivery::synchronous, buf, count, datatype, dest, tag, comm);
}

int PMPI_Ssend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                 MPI_Comm comm) {
  return send(fn::Ssend_c, Delivery::synchronous, buf, count, datatype, dest, tag, comm);
}

int PMPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                MPI_Request* request) {
  return start_send(fn::Issend, Delivery::synchronous, buf, count, datatype, dest, tag, comm,
                    request);
}

int PMPI_Issend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return start_send(fn::Issend_c, Delivery::synchronous, buf, count, datatype, dest, tag, comm,
                    request);
}

int PMPI_Ssend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                    MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Ssend_init, Delivery::synchronous, buf, count, datatype, dest, tag, comm,
                      request);
}

int PMPI_Ssend_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Ssend_init_c, Delivery::synchronous, buf, count, datatype, dest, tag,
                      comm, request);
}

int PMPI_Rsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
               MPI_Comm comm) {
  return send(fn::Rsend, Delivery::standard, buf, count, datatype, dest, tag, comm);
}

int PMPI_Rsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                 MPI_Comm comm) {
  return send(fn::Rsend_c, Delivery::standard, buf, count, datatype, dest, tag, comm);
}

int PMPI_Irsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                MPI_Request* request) {
  return start_send(fn::Irsend, Delivery::standard, buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Irsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return start_send(fn::Irsend_c, Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}

int PMPI_Rsend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                    MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Rsend_init, Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}

int PMPI_Rsend_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request* request) {
  return prepare_send(fn::Rsend_init_c, Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}

PROFILING_ALIASES(p2p_send);
