// What a communicator says about itself, and freeing it.
#include <algorithm>

#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/start_info.hpp"
#include "runtime/comm/group_algebra.hpp"
#include "runtime/process/connections.hpp"

using namespace tagline;

namespace {

int comparison(const Comm& left, const Comm& right) {
  if (&left == &right) return MPI_IDENT;
  if (left.is_inter() != right.is_inter()) return MPI_UNEQUAL;
  constexpr int answers[] = {MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL};
  return answers[static_cast<int>(
      std::max(compare(left.group(), right.group()), compare(left.peers(), right.peers())))];
}

// Operations that are still pending keep the communicator alive.
int free_comm(const MpiFunction& function, MPI_Comm* handle, bool awaits_other_ranks) {
  return guarded(function, [&](Call& call) {
    Comm& comm = Handles<Comm>::get(arg::out(handle, "comm"));
    call.raise_on(&comm);
    if (HandleTraits<Comm>::predefined_handle(comm)) {
      fail(ErrorClass::comm, "a predefined communicator cannot be freed");
    }
    comm.attributes.clear(comm);
    auto& connections = process::Connections::of(comm.services());
    awaits_other_ranks ? connections.disconnect(comm) : connections.free(comm);
    Handles<Comm>::withdraw(comm);
    *handle = MPI_COMM_NULL;
  });
}

}  // namespace

int PMPI_Comm_rank(MPI_Comm comm, int* rank) {
  return guarded(fn::Comm_rank, comm, [&](Comm& c) { arg::out(rank, "rank") = c.rank(); });
}

int PMPI_Comm_size(MPI_Comm comm, int* size) {
  return guarded(fn::Comm_size, comm, [&](Comm& c) { arg::out(size, "size") = c.size(); });
}

int PMPI_Comm_group(MPI_Comm comm, MPI_Group* group) {
  return guarded(fn::Comm_group, comm, [&](Comm& c) {
    MPI_Group& result = arg::out(group, "group");
    result = Handles<Group>::publish(c.group());
  });
}

int PMPI_Comm_compare(MPI_Comm comm1, MPI_Comm comm2, int* result) {
  return guarded(fn::Comm_compare, comm1, [&](Comm& c) {
    arg::out(result, "result") = comparison(c, Handles<Comm>::get(comm2));
  });
}

int PMPI_Comm_free(MPI_Comm* comm) { return free_comm(fn::Comm_free, comm, false); }

int PMPI_Comm_disconnect(MPI_Comm* comm) { return free_comm(fn::Comm_disconnect, comm, true); }

int PMPI_Comm_set_name(MPI_Comm comm, const char* comm_name) {
  return guarded(fn::Comm_set_name, comm, [&](Comm& c) {
    // Trailing spaces do not count (MPI 5.0, 7.8).
    const auto name = arg::string(comm_name, "comm_name").substr(0, MPI_MAX_OBJECT_NAME - 1);
    c.name = name.substr(0, name.find_last_not_of(' ') + 1);
  });
}

int PMPI_Comm_get_name(MPI_Comm comm, char* comm_name, int* resultlen) {
  const auto answer = [&](std::string_view name) {
    arg::out(resultlen, "resultlen") =
        write_string(name, arg::not_null(comm_name, "comm_name"), MPI_MAX_OBJECT_NAME);
  };
  if (comm == MPI_COMM_NULL) return guarded(fn::Comm_get_name, [&] { answer("MPI_COMM_NULL"); });
  return guarded(fn::Comm_get_name, comm, [&](Comm& c) { answer(c.name); });
}

int PMPI_Comm_set_info(MPI_Comm comm, MPI_Info info) {
  return guarded(fn::Comm_set_info, comm, [&](Comm& c) { add_hints(c, arg::hints(info)); });
}

int PMPI_Comm_get_info(MPI_Comm comm, MPI_Info* info_used) {
  return guarded(fn::Comm_get_info, comm, [&](Comm& c) {
    MPI_Info& result = arg::out(info_used, "info_used");
    result = publish_hints(hints_in_effect(c), c.group());
  });
}

PROFILING_ALIASES(comm_comm);
