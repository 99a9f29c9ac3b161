// Barrier and broadcast.
#include "libmpi/coll/arguments.hpp"

using namespace tagline;
using coll::Exchange;
using coll::Kind;

namespace {

int barrier(const CallForm& form, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    if (form.is_blocking() && coll::try_barrier(c)) return;
    form.launch(c, Kind::barrier, coll::no_root, {}, [](Exchange& x) { return coll::barrier(x); });
  });
}

int broadcast(const CallForm& form, BufferArguments buffer, int root, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Roles roles(c, root);
    const Buffer data = roles.is_root || roles.is_member ? buffer.checked() : coll::nothing();
    form.launch(c, Kind::broadcast, roles.root, {data.type},
                [=](Exchange& x) { return coll::broadcast(x, data, roles.root); });
  });
}

}  // namespace

int PMPI_Barrier(MPI_Comm comm) { return barrier(CallForm::blocking("MPI_Barrier"), comm); }
PROFILING_ALIAS(MPI_Barrier);

int PMPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  return barrier(CallForm::nonblocking("MPI_Ibarrier", request), comm);
}
PROFILING_ALIAS(MPI_Ibarrier);

int PMPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return barrier(CallForm::persistent("MPI_Barrier_init", info, request), comm);
}
PROFILING_ALIAS(MPI_Barrier_init);

int PMPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast(CallForm::blocking("MPI_Bcast"), {buffer, count, datatype}, root, comm);
}
PROFILING_ALIAS(MPI_Bcast);

int PMPI_Bcast_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast(CallForm::blocking("MPI_Bcast_c"), {buffer, count, datatype}, root, comm);
}
PROFILING_ALIAS(MPI_Bcast_c);

int PMPI_Ibcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                MPI_Request* request) {
  return broadcast(CallForm::nonblocking("MPI_Ibcast", request), {buffer, count, datatype}, root,
                   comm);
}
PROFILING_ALIAS(MPI_Ibcast);

int PMPI_Ibcast_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,
                  MPI_Request* request) {
  return broadcast(CallForm::nonblocking("MPI_Ibcast_c", request), {buffer, count, datatype}, root,
                   comm);
}
PROFILING_ALIAS(MPI_Ibcast_c);

int PMPI_Bcast_init(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                    MPI_Info info, MPI_Request* request) {
  return broadcast(CallForm::persistent("MPI_Bcast_init", info, request), {buffer, count, datatype},
                   root, comm);
}
PROFILING_ALIAS(MPI_Bcast_init);

int PMPI_Bcast_init_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,
                      MPI_Info info, MPI_Request* request) {
  return broadcast(CallForm::persistent("MPI_Bcast_init_c", info, request),
                   {buffer, count, datatype}, root, comm);
}
PROFILING_ALIAS(MPI_Bcast_init_c);
