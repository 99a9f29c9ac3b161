// Making communicators from other communicators.
#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/construct/duplicate.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/construct/split.hpp"
#include "runtime/construct/split_type.hpp"
#include "runtime/engine/session.hpp"

using namespace tagline;

namespace {

constexpr const char* resource_key = "mpi_hw_resource_type";

// It comes after the exchange has begun, so that a callback that fails holds up no other rank.
void inherit(Comm& original, Comm& copy, const Info* hints) {
  copy.error_handler = original.error_handler;
  copy.topology = original.topology;
  add_hints(copy, hints);
  try {
    original.attributes.copy_to(original, copy.attributes);
  } catch (...) {
    copy.attributes.clear(copy);
    throw;
  }
}

int duplicate(const MpiFunction& call, MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm) {
  return make_comm(call, comm, newcomm, [&](Comm& c) {
    const Ref<const Info> hints = arg::hints(info);
    Ref<Comm> copy = construct::private_copy(c);
    inherit(c, *copy, hints.get());
    return copy;
  });
}

int start_duplicate(const MpiFunction& call, MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm,
                    MPI_Request* request) {
  return make_comm(call, comm, newcomm, [&](Comm& c) {
    arg::out(request, "request") = MPI_REQUEST_NULL;
    const Info* hints = arg::hints(info);
    const construct::PendingCopy copy = construct::start_private_copy(c);
    try {
      inherit(c, *copy.comm, hints);
    } catch (...) {
      copy.request->abandon();
      throw;
    }
    *request = publish_started(copy.request);
    return copy.comm;
  });
}

Ref<Comm> split_by_process_set(Comm& comm, std::string_view name, int key) {
  // Only sessions have process sets.
  if (!comm.group().session()) name = "";
  const int color = Session::names_world(name)  ? 0
                    : Session::names_self(name) ? comm.rank()
                                                : construct::no_color;
  return construct::split(comm, color, key);
}

Ref<Comm> split_by_type(Comm& comm, int split_type, int key, Info* hints) {
  const auto hint = [&](const char* name) {
    return std::string(hints ? hints->find(name).value_or("") : "");
  };
  if (split_type == MPI_UNDEFINED) return construct::split(comm, construct::no_color, key);
  if (split_type == MPI_COMM_TYPE_SHARED) return construct::split_by_host(comm, key);
  if (split_type == MPI_COMM_TYPE_HW_UNGUIDED) {
    std::string type;
    Ref<Comm> part = construct::split_by_next_level(comm, key, type);
    if (part && hints) hints->set(resource_key, type);
    return part;
  }
  if (split_type != MPI_COMM_TYPE_HW_GUIDED && split_type != MPI_COMM_TYPE_RESOURCE_GUIDED) {
    fail(ErrorClass::arg, split_type, " is not one of the MPI_COMM_TYPE_* values");
  }
  if (!hint(resource_key).empty())
    return construct::split_by_resource(comm, hint(resource_key), key);
  return split_by_process_set(
      comm, split_type == MPI_COMM_TYPE_HW_GUIDED ? "" : hint("mpi_pset_name"), key);
}

}  // namespace

int PMPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm) {
  return duplicate(fn::Comm_dup, comm, MPI_INFO_NULL, newcomm);
}

int PMPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm) {
  return duplicate(fn::Comm_dup_with_info, comm, info, newcomm);
}

int PMPI_Comm_idup(MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request) {
  return start_duplicate(fn::Comm_idup, comm, MPI_INFO_NULL, newcomm, request);
}

int PMPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm,
                             MPI_Request* request) {
  return start_duplicate(fn::Comm_idup_with_info, comm, info, newcomm, request);
}

int PMPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm) {
  return make_comm(fn::Comm_create, comm, newcomm,
                   [&](Comm& c) { return construct::restrict_to(c, arg::group(group)); });
}

int PMPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm) {
  return make_comm(fn::Comm_create_group, comm, newcomm, [&](Comm& c) {
    return construct::from_subgroup(arg::intracommunicator(c), arg::group(group),
                                    arg::send_tag(tag));
  });
}

int PMPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* newcomm) {
  return make_comm(fn::Comm_split, comm, newcomm, [&](Comm& c) {
    if (color < 0 && color != MPI_UNDEFINED)
      fail(ErrorClass::arg, "color ", color, " is negative, and not MPI_UNDEFINED");
    return construct::split(c, color == MPI_UNDEFINED ? construct::no_color : color, key);
  });
}

int PMPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
  return make_comm(fn::Comm_split_type, comm, newcomm, [&](Comm& c) {
    const Ref<Info> hints = info == MPI_INFO_NULL ? nullptr : &Handles<Info>::get(info);
    Ref<Comm> part = split_by_type(c, split_type, key, hints.get());
    if (part) add_hints(*part, hints.get());
    return part;
  });
}

PROFILING_ALIASES(comm_construction);
