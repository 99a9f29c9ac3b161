// Collective communication.
#include "runtime/coll/collectives.hpp"

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/op_arguments.hpp"

using namespace tagline;

namespace {

int broadcast(const char* call, void* buffer, MPI_Count count, MPI_Datatype datatype, int root,
              MPI_Comm comm) {
  return guarded(call, comm, [&](Comm& c) {
    const Buffer data = arg::buffer(buffer, count, datatype);
    const int origin = arg::root(c, root);
    coll::Exchange x(c, coll::Kind::broadcast);
    x.run(coll::broadcast(x, data, origin));
  });
}

int allreduce(const char* call, const void* sendbuf, void* recvbuf, MPI_Count count,
              MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return guarded(call, comm, [&](Comm& c) {
    const Buffer result = arg::buffer(recvbuf, count, datatype);
    const Buffer mine = sendbuf == MPI_IN_PLACE ? result : arg::buffer(sendbuf, count, datatype);
    const Reducer reduce(arg::reduction(op), *result.type);
    coll::Exchange x(c, coll::Kind::allreduce);
    x.run(coll::allreduce(x, mine, result, reduce));
  });
}

}  // namespace

int PMPI_Barrier(MPI_Comm comm) {
  return guarded("MPI_Barrier", comm, [&](Comm& c) {
    coll::Exchange x(c, coll::Kind::barrier);
    x.run(coll::barrier(x));
  });
}
PROFILING_ALIAS(MPI_Barrier);

int PMPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast("MPI_Bcast", buffer, count, datatype, root, comm);
}
PROFILING_ALIAS(MPI_Bcast);

int PMPI_Bcast_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast("MPI_Bcast_c", buffer, count, datatype, root, comm);
}
PROFILING_ALIAS(MPI_Bcast_c);

int PMPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm) {
  return allreduce("MPI_Allreduce", sendbuf, recvbuf, count, datatype, op, comm);
}
PROFILING_ALIAS(MPI_Allreduce);

int PMPI_Allreduce_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Op op, MPI_Comm comm) {
  return allreduce("MPI_Allreduce_c", sendbuf, recvbuf, count, datatype, op, comm);
}
PROFILING_ALIAS(MPI_Allreduce_c);
