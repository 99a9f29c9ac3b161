// Receives.
#include "runtime/p2p/receive.hpp"

#include "libmpi/p2p/arguments.hpp"

using namespace tagline;

namespace {

// It is apart, so that the usual receive can keep its checked arguments in registers.
[[gnu::noinline]] void receive_observed(Comm& comm, void* buf, MPI_Count count,
                                        MPI_Datatype datatype, int source, int tag,
                                        MPI_Status* status) {
  const auto message = arg::incoming(comm, buf, count, datatype, source, tag);
  ReceiveStatusOut result(status);
  observe::announce(comm, observe::Form::blocking, message);
  p2p::receive(comm, message, result);
}

int receive(const MpiFunction& call, void* buf, MPI_Count count, MPI_Datatype datatype, int source,
            int tag, MPI_Comm comm, MPI_Status* status) {
  return guarded(call, comm, [&](Comm& c) {
    if (rarely(observe::is_on))
      return receive_observed(c, buf, count, datatype, source, tag, status);
    const auto message = arg::incoming(c, buf, count, datatype, source, tag);
    StatusOut result(status);
    p2p::receive(c, message, result);
  });
}

int start_receive(const MpiFunction& call, void* buf, MPI_Count count, MPI_Datatype datatype,
                  int source, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::incoming(c, buf, count, datatype, source, tag);
    MPI_Request& result = arg::out(request, "request");
    if (rarely(observe::is_on)) observe::announce(c, observe::Form::nonblocking, message);
    result = publish_started(p2p::start_receive(c, message));
  });
}

int prepare_receive(const MpiFunction& call, void* buf, MPI_Count count, MPI_Datatype datatype,
                    int source, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    const auto message = arg::incoming(c, buf, count, datatype, source, tag);
    if (observe::is_on) observe::announce(c, observe::Form::persistent, message);
    result = publish_persistent(p2p::make_receive(c, message));
  });
}

}  // namespace

[[gnu::flatten]] int PMPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag,
                               MPI_Comm comm, MPI_Status* status) {
  return receive(fn::Recv, buf, count, datatype, source, tag, comm, status);
}

[[gnu::flatten]] int PMPI_Recv_c(void* buf, MPI_Count count, MPI_Datatype datatype, int source,
                                 int tag, MPI_Comm comm, MPI_Status* status) {
  return receive(fn::Recv_c, buf, count, datatype, source, tag, comm, status);
}

[[gnu::flatten]] int PMPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag,
                                MPI_Comm comm, MPI_Request* request) {
  return start_receive(fn::Irecv, buf, count, datatype, source, tag, comm, request);
}

[[gnu::flatten]] int PMPI_Irecv_c(void* buf, MPI_Count count, MPI_Datatype datatype, int source,
                                  int tag, MPI_Comm comm, MPI_Request* request) {
  return start_receive(fn::Irecv_c, buf, count, datatype, source, tag, comm, request);
}

int PMPI_Recv_init(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                   MPI_Request* request) {
  return prepare_receive(fn::Recv_init, buf, count, datatype, source, tag, comm, request);
}

int PMPI_Recv_init_c(void* buf, MPI_Count count, MPI_Datatype datatype, int source, int tag,
                     MPI_Comm comm, MPI_Request* request) {
  return prepare_receive(fn::Recv_init_c, buf, count, datatype, source, tag, comm, request);
}

PROFILING_ALIASES(p2p_receive);
