// Allgather.
#include "libmpi/coll/arguments.hpp"

using namespace tagline;
using coll::Blocks;
using coll::Exchange;
using coll::Kind;

namespace {

int allgather(const CallForm& form, BufferArguments send, const BlockArguments& receive,
              MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Blocks all = receive.checked(c.peers().size());
    const Buffer mine = send.is_in_place() && !c.is_inter() ? all[c.rank()] : send.checked();
    form.launch(c, receive.are_equal() ? Kind::allgather : Kind::allgatherv, coll::no_root,
                {mine.type, all.type()},
                [=](Exchange& x) { return coll::allgather(x, mine, all); });
  });
}

}  // namespace

int PMPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking("MPI_Allgather"), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgather);

int PMPI_Allgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking("MPI_Allgather_c"), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgather_c);

int PMPI_Iallgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking("MPI_Iallgather", request), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Iallgather);

int PMPI_Iallgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                      void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                      MPI_Request* request) {
  return allgather(CallForm::nonblocking("MPI_Iallgather_c", request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Iallgather_c);

int PMPI_Allgather_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                        int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return allgather(CallForm::persistent("MPI_Allgather_init", info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgather_init);

int PMPI_Allgather_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                          void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                          MPI_Info info, MPI_Request* request) {
  return allgather(CallForm::persistent("MPI_Allgather_init_c", info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgather_init_c);

int PMPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm) {
  return allgather(CallForm::blocking("MPI_Allgatherv"), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgatherv);

int PMPI_Allgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                      void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                      MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking("MPI_Allgatherv_c"), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgatherv_c);

int PMPI_Iallgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                     const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking("MPI_Iallgatherv", request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Iallgatherv);

int PMPI_Iallgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                       void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking("MPI_Iallgatherv_c", request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Iallgatherv_c);

int PMPI_Allgatherv_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                         const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                         MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return allgather(CallForm::persistent("MPI_Allgatherv_init", info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgatherv_init);

int PMPI_Allgatherv_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                           void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                           MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                           MPI_Request* request) {
  return allgather(CallForm::persistent("MPI_Allgatherv_init_c", info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}
PROFILING_ALIAS(MPI_Allgatherv_init_c);
