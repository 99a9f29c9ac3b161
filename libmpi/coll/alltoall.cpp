// All-to-all.
#include "libmpi/coll/arguments.hpp"

using namespace tagline;
using coll::Blocks;
using coll::Exchange;
using coll::Kind;

namespace {

int alltoall(const CallForm& form, const BlockArguments& send, const BlockArguments& receive,
             MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Blocks in = receive.checked(c.peers().size());
    const Blocks out = send.is_in_place() && !c.is_inter() ? in : send.checked(c.peers().size());
    const Kind kind = receive.are_equal()        ? Kind::alltoall
                      : receive.have_own_types() ? Kind::alltoallw
                                                 : Kind::alltoallv;
    form.launch(c, kind, coll::no_root, {out.type(), in.type()},
                [=](Exchange& x) { return coll::alltoall(x, out, in); });
  });
}

}  // namespace

int PMPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoall"), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoall);

int PMPI_Alltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoall_c"), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoall_c);

int PMPI_Ialltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoall", request), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Ialltoall);

int PMPI_Ialltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoall_c", request), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Ialltoall_c);

int PMPI_Alltoall_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                       int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                       MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoall_init", info, request),
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoall_init);

int PMPI_Alltoall_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                         void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                         MPI_Info info, MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoall_init_c", info, request),
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoall_init_c);

int PMPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoallv"), {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoallv);

int PMPI_Alltoallv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     MPI_Datatype sendtype, void* recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoallv_c"), {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoallv_c);

int PMPI_Ialltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                    MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                    const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                    MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoallv", request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Ialltoallv);

int PMPI_Ialltoallv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                      MPI_Datatype sendtype, void* recvbuf, const MPI_Count recvcounts[],
                      const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                      MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoallv_c", request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Ialltoallv_c);

int PMPI_Alltoallv_init(const void* sendbuf, const int sendcounts[], const int sdispls[],
                        MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                        const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoallv_init", info, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoallv_init);

int PMPI_Alltoallv_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                          const MPI_Aint sdispls[], MPI_Datatype sendtype, void* recvbuf,
                          const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                          MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                          MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoallv_init_c", info, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Alltoallv_init_c);

int PMPI_Alltoallw(const void* sendbuf, const int sendcounts[], const int sdispls[],
                   const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                   const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoallw"), {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Alltoallw);

int PMPI_Alltoallw_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void* recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm) {
  return alltoall(CallForm::blocking("MPI_Alltoallw_c"), {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Alltoallw_c);

int PMPI_Ialltoallw(const void* sendbuf, const int sendcounts[], const int sdispls[],
                    const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                    const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                    MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoallw", request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Ialltoallw);

int PMPI_Ialltoallw_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                      const MPI_Datatype sendtypes[], void* recvbuf, const MPI_Count recvcounts[],
                      const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                      MPI_Request* request) {
  return alltoall(CallForm::nonblocking("MPI_Ialltoallw_c", request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Ialltoallw_c);

int PMPI_Alltoallw_init(const void* sendbuf, const int sendcounts[], const int sdispls[],
                        const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                        const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                        MPI_Info info, MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoallw_init", info, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Alltoallw_init);

int PMPI_Alltoallw_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                          const MPI_Aint sdispls[], const MPI_Datatype sendtypes[], void* recvbuf,
                          const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                          const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                          MPI_Request* request) {
  return alltoall(CallForm::persistent("MPI_Alltoallw_init_c", info, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}
PROFILING_ALIAS(MPI_Alltoallw_init_c);
