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
    const Kind kind = receive.are_equal() ? Kind::allgather : Kind::allgatherv;
    form.announce(c, [&] {
      return observe::Collective{kind,    coll::no_root,     {mine, true}, {all, c.peers().size()},
                                 nullptr, send.is_in_place()};
    });
    form.launch(c, kind, coll::no_root, {mine.type, all.type()},
                [=](Exchange& x) { return coll::allgather(x, mine, all); });
  });
}

}  // namespace

int PMPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking(fn::Allgather), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Allgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void* recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking(fn::Allgather_c), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Iallgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking(fn::Iallgather, request), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Iallgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                      void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                      MPI_Request* request) {
  return allgather(CallForm::nonblocking(fn::Iallgather_c, request), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Allgather_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                        int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                        MPI_Request* request) {
  return allgather(CallForm::persistent(fn::Allgather_init, info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Allgather_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                          void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                          MPI_Info info, MPI_Request* request) {
  return allgather(CallForm::persistent(fn::Allgather_init_c, info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm) {
  return allgather(CallForm::blocking(fn::Allgatherv), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcounts, displs, recvtype}, comm);
}

int PMPI_Allgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                      void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                      MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(CallForm::blocking(fn::Allgatherv_c), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcounts, displs, recvtype}, comm);
}

int PMPI_Iallgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                     const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking(fn::Iallgatherv, request), {sendbuf, sendcount, sendtype},
                   {recvbuf, recvcounts, displs, recvtype}, comm);
}

int PMPI_Iallgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                       void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return allgather(CallForm::nonblocking(fn::Iallgatherv_c, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}

int PMPI_Allgatherv_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                         const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                         MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return allgather(CallForm::persistent(fn::Allgatherv_init, info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}

int PMPI_Allgatherv_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                           void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                           MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                           MPI_Request* request) {
  return allgather(CallForm::persistent(fn::Allgatherv_init_c, info, request),
                   {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype}, comm);
}

PROFILING_ALIASES(coll_allgather);
