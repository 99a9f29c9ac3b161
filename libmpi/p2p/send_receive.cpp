// A send and a receive in one call.
#include "runtime/p2p/send_receive.hpp"

#include "libmpi/p2p/arguments.hpp"

using namespace tagline;

namespace {

// One half's arguments, unchecked.
struct Half {
  p2p::Outgoing outgoing(const Comm& comm) const {
    return arg::outgoing(comm, buf, count, datatype, peer, tag);
  }
  p2p::Incoming incoming(const Comm& comm) const {
    return arg::incoming(comm, const_cast<void*>(buf), count, datatype, peer, tag);
  }

  const void* buf;
  MPI_Count count;
  MPI_Datatype datatype;
  int peer;
  int tag;
};

// Gives the delivery to use.
Delivery announce_both(Comm& comm, observe::Form form, const p2p::Outgoing& sent,
                       const p2p::Incoming& received, p2p::Buffers buffers) {
  if (usually(!observe::is_on)) return Delivery::standard;
  const bool replaces = buffers == p2p::Buffers::replace;
  const Delivery delivery = observe::announce(
      comm, form, sent, replaces ? observe::Mode::replaced : observe::Mode::standard);
  observe::announce(comm, form, received);
  return delivery;
}

int send_receive(const MpiFunction& call, const Half& out, const Half& in, p2p::Buffers buffers,
                 MPI_Comm comm, MPI_Status* status) {
  return guarded(call, comm, [&](Comm& c) {
    const auto sent = out.outgoing(c);
    const auto received = in.incoming(c);
    ReceiveStatusOut result(status);
    const Delivery delivery = announce_both(c, observe::Form::blocking, sent, received, buffers);
    p2p::send_receive(c, sent, delivery, received, buffers, result);
  });
}

int start_send_receive(const MpiFunction& call, const Half& out, const Half& in,
                       p2p::Buffers buffers, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    const auto sent = out.outgoing(c);
    const auto received = in.incoming(c);
    const Delivery delivery = announce_both(c, observe::Form::nonblocking, sent, received, buffers);
    result = publish_started(p2p::start_send_receive(c, sent, delivery, received, buffers));
  });
}

}  // namespace

int PMPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                  void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                  MPI_Comm comm, MPI_Status* status) {
  return send_receive(fn::Sendrecv, {sendbuf, sendcount, sendtype, dest, sendtag},
                      {recvbuf, recvcount, recvtype, source, recvtag}, p2p::Buffers::separate, comm,
                      status);
}

int PMPI_Sendrecv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
                    int sendtag, void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                    int source, int recvtag, MPI_Comm comm, MPI_Status* status) {
  return send_receive(fn::Sendrecv_c, {sendbuf, sendcount, sendtype, dest, sendtag},
                      {recvbuf, recvcount, recvtype, source, recvtag}, p2p::Buffers::separate, comm,
                      status);
}

int PMPI_Isendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                   void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                   MPI_Comm comm, MPI_Request* request) {
  return start_send_receive(fn::Isendrecv, {sendbuf, sendcount, sendtype, dest, sendtag},
                            {recvbuf, recvcount, recvtype, source, recvtag}, p2p::Buffers::separate,
                            comm, request);
}

int PMPI_Isendrecv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
                     int sendtag, void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                     int source, int recvtag, MPI_Comm comm, MPI_Request* request) {
  return start_send_receive(fn::Isendrecv_c, {sendbuf, sendcount, sendtype, dest, sendtag},
                            {recvbuf, recvcount, recvtype, source, recvtag}, p2p::Buffers::separate,
                            comm, request);
}

int PMPI_Sendrecv_replace(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                          int source, int recvtag, MPI_Comm comm, MPI_Status* status) {
  return send_receive(fn::Sendrecv_replace, {buf, count, datatype, dest, sendtag},
                      {buf, count, datatype, source, recvtag}, p2p::Buffers::replace, comm, status);
}

int PMPI_Sendrecv_replace_c(void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                            int sendtag, int source, int recvtag, MPI_Comm comm,
                            MPI_Status* status) {
  return send_receive(fn::Sendrecv_replace_c, {buf, count, datatype, dest, sendtag},
                      {buf, count, datatype, source, recvtag}, p2p::Buffers::replace, comm, status);
}

int PMPI_Isendrecv_replace(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                           int source, int recvtag, MPI_Comm comm, MPI_Request* request) {
  return start_send_receive(fn::Isendrecv_replace, {buf, count, datatype, dest, sendtag},
                            {buf, count, datatype, source, recvtag}, p2p::Buffers::replace, comm,
                            request);
}

int PMPI_Isendrecv_replace_c(void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                             int sendtag, int source, int recvtag, MPI_Comm comm,
                             MPI_Request* request) {
  return start_send_receive(fn::Isendrecv_replace_c, {buf, count, datatype, dest, sendtag},
                            {buf, count, datatype, source, recvtag}, p2p::Buffers::replace, comm,
                            request);
}

PROFILING_ALIASES(p2p_send_receive);
