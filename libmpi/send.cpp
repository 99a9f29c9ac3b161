// Standard, synchronous and ready sends.
#include "runtime/p2p/send.hpp"

#include "libmpi/support/message_arguments.hpp"

using namespace tagline;

namespace {

int send(const char* call, Delivery delivery, const void* buf, MPI_Count count,
         MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  return guarded(call, comm, [&](Comm& c) {
    p2p::send(c, arg::outgoing(c, buf, count, datatype, dest, tag), delivery);
  });
}

int start_send(const char* call, Delivery delivery, const void* buf, MPI_Count count,
               MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    MPI_Request& result = arg::out(request, "request");
    result = publish_started(p2p::start_send(c, message, delivery));
  });
}

int prepare_send(const char* call, Delivery delivery, const void* buf, MPI_Count count,
                 MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    const auto message = arg::outgoing(c, buf, count, datatype, dest, tag);
    MPI_Request& result = arg::out(request, "request");
    result = publish_persistent(p2p::make_send(c, message, delivery));
  });
}

}  // namespace

[[gnu::flatten]] int PMPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                               MPI_Comm comm) {
  return send("MPI_Send", Delivery::standard, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Send);

[[gnu::flatten]] int PMPI_Send_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                 int tag, MPI_Comm comm) {
  return send("MPI_Send_c", Delivery::standard, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Send_c);

[[gnu::flatten]] int PMPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest,
                                int tag, MPI_Comm comm, MPI_Request* request) {
  return start_send("MPI_Isend", Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Isend);

[[gnu::flatten]] int PMPI_Isend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                  int tag, MPI_Comm comm, MPI_Request* request) {
  return start_send("MPI_Isend_c", Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Isend_c);

int PMPI_Send_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Send_init", Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}
PROFILING_ALIAS(MPI_Send_init);

int PMPI_Send_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                     MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Send_init_c", Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}
PROFILING_ALIAS(MPI_Send_init_c);

int PMPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
               MPI_Comm comm) {
  return send("MPI_Ssend", Delivery::synchronous, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Ssend);

int PMPI_Ssend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                 MPI_Comm comm) {
  return send("MPI_Ssend_c", Delivery::synchronous, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Ssend_c);

int PMPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                MPI_Request* request) {
  return start_send("MPI_Issend", Delivery::synchronous, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Issend);

int PMPI_Issend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return start_send("MPI_Issend_c", Delivery::synchronous, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Issend_c);

int PMPI_Ssend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                    MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Ssend_init", Delivery::synchronous, buf, count, datatype, dest, tag,
                      comm, request);
}
PROFILING_ALIAS(MPI_Ssend_init);

int PMPI_Ssend_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Ssend_init_c", Delivery::synchronous, buf, count, datatype, dest, tag,
                      comm, request);
}
PROFILING_ALIAS(MPI_Ssend_init_c);

int PMPI_Rsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
               MPI_Comm comm) {
  return send("MPI_Rsend", Delivery::standard, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Rsend);

int PMPI_Rsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                 MPI_Comm comm) {
  return send("MPI_Rsend_c", Delivery::standard, buf, count, datatype, dest, tag, comm);
}
PROFILING_ALIAS(MPI_Rsend_c);

int PMPI_Irsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                MPI_Request* request) {
  return start_send("MPI_Irsend", Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Irsend);

int PMPI_Irsend_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return start_send("MPI_Irsend_c", Delivery::standard, buf, count, datatype, dest, tag, comm,
                    request);
}
PROFILING_ALIAS(MPI_Irsend_c);

int PMPI_Rsend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                    MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Rsend_init", Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}
PROFILING_ALIAS(MPI_Rsend_init);

int PMPI_Rsend_init_c(const void* buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm, MPI_Request* request) {
  return prepare_send("MPI_Rsend_init_c", Delivery::standard, buf, count, datatype, dest, tag, comm,
                      request);
}
PROFILING_ALIAS(MPI_Rsend_init_c);
