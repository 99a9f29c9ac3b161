// Gather and scatter.
#include "libmpi/coll/arguments.hpp"

using namespace tagline;
using coll::Blocks;
using coll::Exchange;
using coll::Kind;

namespace {

enum class Flow : bool { to_root, from_root };

int transfer(const CallForm& form, Flow flow, BufferArguments own, const BlockArguments& blocks,
             int root, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Roles roles(c, root);
    const Blocks all = roles.is_root ? blocks.checked(c.peers().size()) : Blocks();
    const Buffer mine = !roles.is_member                     ? coll::nothing()
                        : roles.is_root && own.is_in_place() ? all[roles.root]
                                                             : own.checked();
    const Kind kind = flow == Flow::to_root ? (blocks.are_equal() ? Kind::gather : Kind::gatherv)
                                            : (blocks.are_equal() ? Kind::scatter : Kind::scatterv);
    form.announce(c, [&] {
      observe::Collective seen{kind,
                               roles.root,
                               {mine, roles.is_member},
                               {all, roles.is_root ? c.peers().size() : 0},
                               nullptr,
                               roles.is_root && own.is_in_place()};
      if (flow == Flow::from_root) std::swap(seen.sent, seen.received);
      return seen;
    });
    if (form.is_blocking() &&
        (flow == Flow::to_root ? coll::try_gather(c, kind, mine, all, roles.root)
                               : coll::try_scatter(c, kind, all, mine, roles.root)))
      return;
    form.launch(c, kind, roles.root, {mine.type, all.type()}, [=](Exchange& x) {
      if (flow == Flow::to_root) return coll::gather(x, mine, all, roles.root);
      return coll::scatter(x, all, mine, roles.root);
    });
  });
}

}  // namespace

int PMPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Gather), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Gather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                  MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Gather_c), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Igather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                 MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Igather, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Igather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                   MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Igather_c, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Gather_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                     int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Gather_init, info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Gather_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                       void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                       MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Gather_init_c, info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}

int PMPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                 MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Gatherv), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcounts, displs, recvtype}, root, comm);
}

int PMPI_Gatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
                   int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Gatherv_c), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcounts, displs, recvtype}, root, comm);
}

int PMPI_Igatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                  MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Igatherv, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}

int PMPI_Igatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
                    int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Igatherv_c, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}

int PMPI_Gatherv_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                      const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                      MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Gatherv_init, info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}

int PMPI_Gatherv_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                        void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                        MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Gatherv_init_c, info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}

int PMPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Scatter), Flow::from_root, {recvbuf, recvcount, recvtype},
                  {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Scatter_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Scatter_c), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Iscatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                  MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Iscatter, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Iscatter_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                    MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Iscatter_c, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Scatter_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                      int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                      MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Scatter_init, info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Scatter_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                        void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                        MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Scatter_init_c, info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}

int PMPI_Scatterv(const void* sendbuf, const int sendcounts[], const int displs[],
                  MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                  int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Scatterv), Flow::from_root, {recvbuf, recvcount, recvtype},
                  {sendbuf, sendcounts, displs, sendtype}, root, comm);
}

int PMPI_Scatterv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                    MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                    MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking(fn::Scatterv_c), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}

int PMPI_Iscatterv(const void* sendbuf, const int sendcounts[], const int displs[],
                   MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                   int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Iscatterv, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}

int PMPI_Iscatterv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                     MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                     MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking(fn::Iscatterv_c, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}

int PMPI_Scatterv_init(const void* sendbuf, const int sendcounts[], const int displs[],
                       MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                       int root, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Scatterv_init, info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}

int PMPI_Scatterv_init_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                         MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                         MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                         MPI_Request* request) {
  return transfer(CallForm::persistent(fn::Scatterv_init_c, info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}

PROFILING_ALIASES(coll_gather);
