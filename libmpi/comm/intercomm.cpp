// Intercommunicators.
#include "runtime/construct/intercomm.hpp"

#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/group_arguments.hpp"

using namespace tagline;

namespace {

Comm& intercommunicator(Comm& comm) {
  if (!comm.is_inter()) fail(ErrorClass::comm, comm.label(), " is not an intercommunicator");
  return comm;
}

int leader(const Comm& comm, const char* role, int rank) {
  if (!arg::is_peer(comm, rank)) arg::refuse_rank(comm, ErrorClass::rank, role, rank);
  return rank;
}

}  // namespace

int PMPI_Comm_test_inter(MPI_Comm comm, int* flag) {
  return guarded(fn::Comm_test_inter, comm,
                 [&](Comm& c) { arg::out(flag, "flag") = c.is_inter() ? 1 : 0; });
}

int PMPI_Comm_remote_size(MPI_Comm comm, int* size) {
  return guarded(fn::Comm_remote_size, comm,
                 [&](Comm& c) { arg::out(size, "size") = intercommunicator(c).peers().size(); });
}

int PMPI_Comm_remote_group(MPI_Comm comm, MPI_Group* group) {
  return guarded(fn::Comm_remote_group, comm, [&](Comm& c) {
    MPI_Group& result = arg::out(group, "group");
    result = Handles<Group>::publish(intercommunicator(c).peers());
  });
}

int PMPI_Intercomm_create(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm,
                          int remote_leader, int tag, MPI_Comm* newintercomm) {
  return make_comm(fn::Intercomm_create, local_comm, newintercomm, [&](Comm& c) {
    return construct::join_groups(
        c, leader(arg::intracommunicator(c), "the local leader", local_leader), [&] {
          const Comm& peer = Handles<Comm>::get(peer_comm);
          return construct::bridge_through(peer, leader(peer, "the remote leader", remote_leader),
                                           arg::send_tag(tag));
        });
  });
}

int PMPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm* newintracomm) {
  return make_comm(fn::Intercomm_merge, intercomm, newintracomm,
                   [&](Comm& c) { return construct::merge(intercommunicator(c), high != 0); });
}

PROFILING_ALIASES(comm_intercomm);
