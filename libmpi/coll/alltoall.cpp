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
    form.announce(c, [&] {
      return observe::Collective{
          kind,    coll::no_root,     {out, c.peers().size()}, {in, c.peers().size()},
          nullptr, send.is_in_place()};
    });
    form.launch(c, kind, coll::no_root, {out.type(), in.type()},
                [=](Exchange& x) { return coll::alltoall(x, out, in); });
  });
}

}  // namespace

int PMPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoall), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Alltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                    MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoall_c), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ialltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoall, request), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ialltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoall_c, request), {sendbuf, sendcount, sendtype},
                  {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Alltoall_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                       int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                       MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoall_init, info, request),
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Alltoall_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                         void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                         MPI_Info info, MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoall_init_c, info, request),
                  {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoallv), {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Alltoallv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     MPI_Datatype sendtype, void* recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoallv_c), {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Ialltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                    MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                    const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                    MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoallv, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Ialltoallv_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                      MPI_Datatype sendtype, void* recvbuf, const MPI_Count recvcounts[],
                      const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                      MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoallv_c, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Alltoallv_init(const void* sendbuf, const int sendcounts[], const int sdispls[],
                        MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                        const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoallv_init, info, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Alltoallv_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                          const MPI_Aint sdispls[], MPI_Datatype sendtype, void* recvbuf,
                          const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                          MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                          MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoallv_init_c, info, request),
                  {sendbuf, sendcounts, sdispls, sendtype},
                  {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Alltoallw(const void* sendbuf, const int sendcounts[], const int sdispls[],
                   const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                   const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoallw), {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Alltoallw_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void* recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm) {
  return alltoall(CallForm::blocking(fn::Alltoallw_c), {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Ialltoallw(const void* sendbuf, const int sendcounts[], const int sdispls[],
                    const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                    const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                    MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoallw, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Ialltoallw_c(const void* sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                      const MPI_Datatype sendtypes[], void* recvbuf, const MPI_Count recvcounts[],
                      const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                      MPI_Request* request) {
  return alltoall(CallForm::nonblocking(fn::Ialltoallw_c, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Alltoallw_init(const void* sendbuf, const int sendcounts[], const int sdispls[],
                        const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                        const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                        MPI_Info info, MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoallw_init, info, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Alltoallw_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                          const MPI_Aint sdispls[], const MPI_Datatype sendtypes[], void* recvbuf,
                          const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                          const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                          MPI_Request* request) {
  return alltoall(CallForm::persistent(fn::Alltoallw_init_c, info, request),
                  {sendbuf, sendcounts, sdispls, sendtypes},
                  {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

PROFILING_ALIASES(coll_alltoall);
