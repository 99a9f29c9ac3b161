// Barrier and broadcast.
#include "libmpi/coll/arguments.hpp"

using namespace tagline;
using coll::Exchange;
using coll::Kind;

namespace {

int barrier(const CallForm& form, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    form.announce(c, [&] { return observe::Collective{Kind::barrier}; });
    if (form.is_blocking() && coll::try_barrier(c)) return;
    form.launch(c, Kind::barrier, coll::no_root, {}, [](Exchange& x) { return coll::barrier(x); });
  });
}

int broadcast(const CallForm& form, BufferArguments buffer, int root, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Roles roles(c, root);
    const Buffer data = roles.is_root || roles.is_member ? buffer.checked() : coll::nothing();
    form.announce(c, [&] {
      return observe::Collective{Kind::broadcast,
                                 roles.root,
                                 {data, roles.is_root},
                                 {data, roles.is_member && !roles.is_root}};
    });
    if (form.is_blocking() && coll::try_broadcast(c, data, roles.root)) return;
    form.launch(c, Kind::broadcast, roles.root, {data.type},
                [=](Exchange& x) { return coll::broadcast(x, data, roles.root); });
  });
}

}  // namespace

int PMPI_Barrier(MPI_Comm comm) { return barrier(CallForm::blocking(fn::Barrier), comm); }

int PMPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  return barrier(CallForm::nonblocking(fn::Ibarrier, request), comm);
}

int PMPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return barrier(CallForm::persistent(fn::Barrier_init, info, request), comm);
}

int PMPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast(CallForm::blocking(fn::Bcast), {buffer, count, datatype}, root, comm);
}

int PMPI_Bcast_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return broadcast(CallForm::blocking(fn::Bcast_c), {buffer, count, datatype}, root, comm);
}

int PMPI_Ibcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                MPI_Request* request) {
  return broadcast(CallForm::nonblocking(fn::Ibcast, request), {buffer, count, datatype}, root,
                   comm);
}

int PMPI_Ibcast_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,
                  MPI_Request* request) {
  return broadcast(CallForm::nonblocking(fn::Ibcast_c, request), {buffer, count, datatype}, root,
                   comm);
}

int PMPI_Bcast_init(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                    MPI_Info info, MPI_Request* request) {
  return broadcast(CallForm::persistent(fn::Bcast_init, info, request), {buffer, count, datatype},
                   root, comm);
}

int PMPI_Bcast_init_c(void* buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,
                      MPI_Info info, MPI_Request* request) {
  return broadcast(CallForm::persistent(fn::Bcast_init_c, info, request), {buffer, count, datatype},
                   root, comm);
}

PROFILING_ALIASES(coll_broadcast);
