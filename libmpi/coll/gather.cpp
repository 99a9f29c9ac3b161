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
    form.launch(c, kind, roles.root, {mine.type, all.type()}, [=](Exchange& x) {
      switch (kind) {
        case Kind::gather: return coll::gather(x, mine, all, roles.root);
        case Kind::gatherv: return coll::gatherv(x, mine, all, roles.root);
        case Kind::scatter: return coll::scatter(x, all, mine, roles.root);
        default: return coll::scatterv(x, all, mine, roles.root);
      }
    });
  });
}

}  // namespace

int PMPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Gather"), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Gather);

int PMPI_Gather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                  MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Gather_c"), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Gather_c);

int PMPI_Igather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                 MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Igather", request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Igather);

int PMPI_Igather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                   MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Igather_c", request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Igather_c);

int PMPI_Gather_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                     int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Gather_init", info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Gather_init);

int PMPI_Gather_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                       void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                       MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Gather_init_c", info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Gather_init_c);

int PMPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                 MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Gatherv"), Flow::to_root, {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcounts, displs, recvtype}, root, comm);
}
PROFILING_ALIAS(MPI_Gatherv);

int PMPI_Gatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
                   int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Gatherv_c"), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Gatherv_c);

int PMPI_Igatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                  MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Igatherv", request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Igatherv);

int PMPI_Igatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
                    int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Igatherv_c", request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Igatherv_c);

int PMPI_Gatherv_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                      const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                      MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Gatherv_init", info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Gatherv_init);

int PMPI_Gatherv_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                        void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                        MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Gatherv_init_c", info, request), Flow::to_root,
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Gatherv_init_c);

int PMPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Scatter"), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Scatter);

int PMPI_Scatter_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Scatter_c"), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Scatter_c);

int PMPI_Iscatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                  MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Iscatter", request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Iscatter);

int PMPI_Iscatter_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                    MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Iscatter_c", request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Iscatter_c);

int PMPI_Scatter_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                      int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                      MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Scatter_init", info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Scatter_init);

int PMPI_Scatter_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                        void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                        MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Scatter_init_c", info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcount, sendtype}, root, comm);
}
PROFILING_ALIAS(MPI_Scatter_init_c);

int PMPI_Scatterv(const void* sendbuf, const int sendcounts[], const int displs[],
                  MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                  int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Scatterv"), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Scatterv);

int PMPI_Scatterv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                    MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                    MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return transfer(CallForm::blocking("MPI_Scatterv_c"), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Scatterv_c);

int PMPI_Iscatterv(const void* sendbuf, const int sendcounts[], const int displs[],
                   MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                   int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Iscatterv", request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Iscatterv);

int PMPI_Iscatterv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                     MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                     MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request) {
  return transfer(CallForm::nonblocking("MPI_Iscatterv_c", request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Iscatterv_c);

int PMPI_Scatterv_init(const void* sendbuf, const int sendcounts[], const int displs[],
                       MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                       int root, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Scatterv_init", info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Scatterv_init);

int PMPI_Scatterv_init_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
                         MPI_Datatype sendtype, void* recvbuf, MPI_Count recvcount,
                         MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                         MPI_Request* request) {
  return transfer(CallForm::persistent("MPI_Scatterv_init_c", info, request), Flow::from_root,
                  {recvbuf, recvcount, recvtype}, {sendbuf, sendcounts, displs, sendtype}, root,
                  comm);
}
PROFILING_ALIAS(MPI_Scatterv_init_c);
