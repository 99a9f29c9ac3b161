// Neighbourhood collectives.
#include "libmpi/coll/arguments.hpp"
#include "runtime/comm/topology.hpp"

using namespace tagline;
using coll::Blocks;
using coll::Exchange;
using coll::Kind;

namespace {

const Topology& topology_of(const Comm& comm) {
  if (!comm.topology) fail(ErrorClass::topology, comm.label(), " has no topology");
  return *comm.topology;
}

void launch(const CallForm& form, Comm& comm, Kind kind, const Blocks& out,
            const BlockArguments& receive) {
  const Blocks in = receive.checked(static_cast<int>(topology_of(comm).sources().size()));
  form.announce(comm, [&] {
    return observe::Collective{kind,
                               coll::no_root,
                               {out, static_cast<int>(comm.topology->destinations().size())},
                               {in, static_cast<int>(comm.topology->sources().size())}};
  });
  form.launch(comm, kind, coll::no_root, {out.type(), in.type()},
              [=](Exchange& x) { return coll::neighbor_alltoall(x, out, in); });
}

int neighbor_allgather(const CallForm& form, BufferArguments send, const BlockArguments& receive,
                       MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    if (topology_of(c).destinations().empty()) send.count = 0;
    launch(form, c, Kind::neighbor_allgather, Blocks::repeating(send.checked()), receive);
  });
}

int neighbor_alltoall(const CallForm& form, const BlockArguments& send,
                      const BlockArguments& receive, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Blocks out = send.checked(static_cast<int>(topology_of(c).destinations().size()));
    launch(form, c, Kind::neighbor_alltoall, out, receive);
  });
}

}  // namespace

int PMPI_Neighbor_allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                            void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_allgather(CallForm::blocking(fn::Neighbor_allgather),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_allgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                              void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                              MPI_Comm comm) {
  return neighbor_allgather(CallForm::blocking(fn::Neighbor_allgather_c),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ineighbor_allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                             void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                             MPI_Request* request) {
  return neighbor_allgather(CallForm::nonblocking(fn::Ineighbor_allgather, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ineighbor_allgather_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                               void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                               MPI_Comm comm, MPI_Request* request) {
  return neighbor_allgather(CallForm::nonblocking(fn::Ineighbor_allgather_c, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_allgather_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                                 void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                                 MPI_Info info, MPI_Request* request) {
  return neighbor_allgather(CallForm::persistent(fn::Neighbor_allgather_init, info, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_allgather_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                   void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                                   MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return neighbor_allgather(CallForm::persistent(fn::Neighbor_allgather_init_c, info, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                             void* recvbuf, const int recvcounts[], const int displs[],
                             MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_allgather(CallForm::blocking(fn::Neighbor_allgatherv),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Neighbor_allgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                               void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                               MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_allgather(CallForm::blocking(fn::Neighbor_allgatherv_c),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Ineighbor_allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                              void* recvbuf, const int recvcounts[], const int displs[],
                              MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return neighbor_allgather(CallForm::nonblocking(fn::Ineighbor_allgatherv, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Ineighbor_allgatherv_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                void* recvbuf, const MPI_Count recvcounts[],
                                const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                                MPI_Request* request) {
  return neighbor_allgather(CallForm::nonblocking(fn::Ineighbor_allgatherv_c, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Neighbor_allgatherv_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                                  void* recvbuf, const int recvcounts[], const int displs[],
                                  MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                                  MPI_Request* request) {
  return neighbor_allgather(CallForm::persistent(fn::Neighbor_allgatherv_init, info, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Neighbor_allgatherv_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                    void* recvbuf, const MPI_Count recvcounts[],
                                    const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                                    MPI_Info info, MPI_Request* request) {
  return neighbor_allgather(CallForm::persistent(fn::Neighbor_allgatherv_init_c, info, request),
                            {sendbuf, sendcount, sendtype}, {recvbuf, recvcounts, displs, recvtype},
                            comm);
}

int PMPI_Neighbor_alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoall),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_alltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                             void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                             MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoall_c),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ineighbor_alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                            void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                            MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoall, request),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Ineighbor_alltoall_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                              void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                              MPI_Comm comm, MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoall_c, request),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_alltoall_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                                void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                                MPI_Info info, MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoall_init, info, request),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_alltoall_init_c(const void* sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                  void* recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                                  MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoall_init_c, info, request),
                           {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype}, comm);
}

int PMPI_Neighbor_alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                            MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                            const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoallv),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Neighbor_alltoallv_c(const void* sendbuf, const MPI_Count sendcounts[],
                              const MPI_Aint sdispls[], MPI_Datatype sendtype, void* recvbuf,
                              const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                              MPI_Datatype recvtype, MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoallv_c),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Ineighbor_alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                             MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                             const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                             MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoallv, request),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Ineighbor_alltoallv_c(const void* sendbuf, const MPI_Count sendcounts[],
                               const MPI_Aint sdispls[], MPI_Datatype sendtype, void* recvbuf,
                               const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                               MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoallv_c, request),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Neighbor_alltoallv_init(const void* sendbuf, const int sendcounts[], const int sdispls[],
                                 MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                                 const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                                 MPI_Info info, MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoallv_init, info, request),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Neighbor_alltoallv_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                                   const MPI_Aint sdispls[], MPI_Datatype sendtype, void* recvbuf,
                                   const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                                   MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                                   MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoallv_init_c, info, request),
                           {sendbuf, sendcounts, sdispls, sendtype},
                           {recvbuf, recvcounts, rdispls, recvtype}, comm);
}

int PMPI_Neighbor_alltoallw(const void* sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                            const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                            const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
                            MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoallw),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Neighbor_alltoallw_c(const void* sendbuf, const MPI_Count sendcounts[],
                              const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
                              void* recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                              const MPI_Datatype recvtypes[], MPI_Comm comm) {
  return neighbor_alltoall(CallForm::blocking(fn::Neighbor_alltoallw_c),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Ineighbor_alltoallw(const void* sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                             const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                             const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
                             MPI_Comm comm, MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoallw, request),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Ineighbor_alltoallw_c(const void* sendbuf, const MPI_Count sendcounts[],
                               const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
                               void* recvbuf, const MPI_Count recvcounts[],
                               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
                               MPI_Comm comm, MPI_Request* request) {
  return neighbor_alltoall(CallForm::nonblocking(fn::Ineighbor_alltoallw_c, request),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Neighbor_alltoallw_init(const void* sendbuf, const int sendcounts[],
                                 const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
                                 void* recvbuf, const int recvcounts[], const MPI_Aint rdispls[],
                                 const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                                 MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoallw_init, info, request),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

int PMPI_Neighbor_alltoallw_init_c(const void* sendbuf, const MPI_Count sendcounts[],
                                   const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
                                   void* recvbuf, const MPI_Count recvcounts[],
                                   const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
                                   MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return neighbor_alltoall(CallForm::persistent(fn::Neighbor_alltoallw_init_c, info, request),
                           {sendbuf, sendcounts, sdispls, sendtypes},
                           {recvbuf, recvcounts, rdispls, recvtypes}, comm);
}

PROFILING_ALIASES(coll_neighbor);
