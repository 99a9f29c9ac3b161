// Sessions, their process sets, buffers and error handlers, and communicators made from groups.
#include "runtime/engine/session.hpp"

#include "libmpi/process/unfreed_handles.hpp"
#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/loaded_libraries.hpp"
#include "libmpi/support/send_buffers.hpp"
#include "libmpi/support/session_arguments.hpp"
#include "libmpi/support/start_info.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/construct/intercomm.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/gpu/memory_kinds.hpp"

using namespace tagline;

namespace {

ThreadLevel wanted_level(const Info* hints) {
  const auto name = hints ? hints->find("thread_level") : std::nullopt;
  if (!name) return ThreadLevel::multiple;
  for (std::size_t i = 0; i < std::size(thread_level_names); ++i) {
    if (thread_level_names[i] == *name) return static_cast<ThreadLevel>(i);
  }
  fail(ErrorClass::info_value, "thread_level is '", *name, "', not one of the MPI_THREAD_* names");
}

// The handler for an object that is yet to be made. It also gets the errors of making it.
template <class T>
Ref<const ErrorHandler> adopt_handler(Call& call, MPI_Errhandler errhandler) {
  if (errhandler == MPI_ERRHANDLER_NULL) return nullptr;
  const auto stand_in = make<ErrorTarget>();
  stand_in->error_handler = &arg::error_handler<T>(errhandler);
  call.raise_on(stand_in.get());
  return stand_in->error_handler;
}

// The frame of the calls that make a communicator from groups. `make_from` gets the services and
// the occasion, and gives the communicator or null.
template <class Make>
int make_from_groups(const MpiFunction& function, const char* stringtag, MPI_Info info,
                     MPI_Errhandler errhandler, MPI_Comm* newcomm, const Make& make_from) {
  return guarded_at_any_time(function, [&](Call& call) {
    const Ref<const ErrorHandler> handler = adopt_handler<Comm>(call, errhandler);
    require_open_engine();
    arg::out(newcomm, "the new communicator") = MPI_COMM_NULL;
    const Ref<const Info> hints = arg::hints(info);
    const std::string_view tag = arg::string(stringtag, "stringtag");
    if (tag.size() > MPI_MAX_STRINGTAG_LEN) {
      fail(ErrorClass::arg, "stringtag has at most ", MPI_MAX_STRINGTAG_LEN, " characters, not ",
           tag.size());
    }
    const Ref<Comm> made = make_from(Engine::current().services(), text("named ", tag));
    if (!made) return;
    made->error_handler = handler;
    add_hints(*made, hints.get());
    *newcomm = Handles<Comm>::publish(*made);
  });
}

const Group& live_group(MPI_Group handle) {
  const Group& group = arg::group(handle);
  const Session* session = group.session().get();
  if (session && !session->is_open())
    fail(ErrorClass::group, "the group's session has been finalized");
  return group;
}

int leader_of(const Group& group, const char* role, int rank) {
  if (rank < 0 || rank >= group.size()) {
    fail(ErrorClass::rank, role, " ", rank, " is outside its group of ", group.size(), " ranks");
  }
  return rank;
}

}  // namespace

int PMPI_Session_init(MPI_Info info, MPI_Errhandler errhandler, MPI_Session* session) {
  return guarded_at_any_time(fn::Session_init, [&](Call& call) {
    const Ref<const ErrorHandler> handler = adopt_handler<Session>(call, errhandler);
    MPI_Session& result = arg::out(session, "session");
    check_loaded_libraries();
    const Ref<const Info> hints = arg::hints(info);
    const std::string usual_kinds = start_key("mpi_memory_alloc_kinds");
    const auto kinds = hints ? hints->find("mpi_memory_alloc_kinds") : std::nullopt;
    const auto opened = make<Session>(wanted_level(hints.get()));
    opened->memory_kinds = memory_kinds_for(kinds.value_or(usual_kinds));
    opened->error_handler = handler;
    result = Handles<Session>::publish(*opened);
  });
}

int PMPI_Session_finalize(MPI_Session* session) {
  return guarded(fn::Session_finalize, [&](Call& call) {
    Session& closing = Handles<Session>::get(arg::out(session, "session"));
    call.raise_on(&closing);
    Handles<Session>::withdraw(closing);
    *session = MPI_SESSION_NULL;
    closing.finalize();
    invalidate_unfreed_handles();
  });
}

int PMPI_Session_get_info(MPI_Session session, MPI_Info* info_used) {
  return guarded(fn::Session_get_info, session, [&](Session& s) {
    MPI_Info& result = arg::out(info_used, "info_used");
    const auto info = make<Info>();
    info->set("thread_level", thread_level_names[static_cast<int>(s.thread_level())]);
    info->set("mpi_memory_alloc_kinds", s.memory_kinds);
    result = Handles<Info>::publish(*info);
  });
}

int PMPI_Session_get_num_psets(MPI_Session session, MPI_Info info, int* npset_names) {
  return guarded(fn::Session_get_num_psets, session, [&](Session& /*s*/) {
    arg::hints(info);
    arg::out(npset_names, "npset_names") = std::size(Session::process_sets);
  });
}

int PMPI_Session_get_nth_pset(MPI_Session session, MPI_Info info, int n, int* pset_len,
                              char* pset_name) {
  return guarded(fn::Session_get_nth_pset, session, [&](Session& /*s*/) {
    arg::hints(info);
    if (n < 0 || n >= std::ssize(Session::process_sets))
      fail(ErrorClass::arg, "there is no process set ", n);
    const int room = arg::out(pset_len, "pset_len");
    if (room < 0) fail(ErrorClass::arg, "pset_len is negative: ", room);
    if (room > 0)
      write_string(Session::process_sets[n], arg::not_null(pset_name, "pset_name"), room);
    *pset_len = static_cast<int>(Session::process_sets[n].size()) + 1;
  });
}

int PMPI_Session_get_pset_info(MPI_Session session, const char* pset_name, MPI_Info* info) {
  return guarded(fn::Session_get_pset_info, session, [&](Session& s) {
    MPI_Info& result = arg::out(info, "info");
    const auto facts = make<Info>();
    facts->set("mpi_size", text(s.process_set(arg::string(pset_name, "pset_name"))->size()));
    result = Handles<Info>::publish(*facts);
  });
}

int PMPI_Group_from_session_pset(MPI_Session session, const char* pset_name, MPI_Group* newgroup) {
  return guarded(fn::Group_from_session_pset, session, [&](Session& s) {
    MPI_Group& result = arg::out(newgroup, "newgroup");
    result = Handles<Group>::publish(*s.process_set(arg::string(pset_name, "pset_name")));
  });
}

int PMPI_Comm_create_from_group(MPI_Group group, const char* stringtag, MPI_Info info,
                                MPI_Errhandler errhandler, MPI_Comm* newcomm) {
  return make_from_groups(fn::Comm_create_from_group, stringtag, info, errhandler, newcomm,
                          [&](Services& services, const std::string& occasion) -> Ref<Comm> {
                            const Ref<const Group> members = &live_group(group);
                            if (members->rank() == Group::no_rank) return nullptr;
                            if (members->size() > 1) Engine::current().await_job();
                            return construct::from_group(services, *members, occasion);
                          });
}

int PMPI_Intercomm_create_from_groups(MPI_Group local_group, int local_leader,
                                      MPI_Group remote_group, int remote_leader,
                                      const char* stringtag, MPI_Info info,
                                      MPI_Errhandler errhandler, MPI_Comm* newintercomm) {
  return make_from_groups(
      fn::Intercomm_create_from_groups, stringtag, info, errhandler, newintercomm,
      [&](Services& services, const std::string& occasion) -> Ref<Comm> {
        const Ref<const Group> members = &live_group(local_group);
        if (members->rank() == Group::no_rank || remote_group == MPI_GROUP_EMPTY) return nullptr;
        ProcessId other_leader = 0;
        if (members->rank() == leader_of(*members, "the local leader", local_leader)) {
          const Group& remote = live_group(remote_group);
          other_leader = remote.process(leader_of(remote, "the remote leader", remote_leader));
        }
        Engine::current().await_job();
        const Ref<Comm> local = construct::from_group(services, *members, occasion);
        return construct::join_groups(*local, local_leader, [&] {
          return construct::bridge_to(*local, other_leader, occasion);
        });
      });
}

int PMPI_Session_create_errhandler(MPI_Session_errhandler_function* session_errhandler_fn,
                                   MPI_Errhandler* errhandler) {
  return create_error_handler<Session>(fn::Session_create_errhandler, session_errhandler_fn,
                                       errhandler);
}

int PMPI_Session_set_errhandler(MPI_Session session, MPI_Errhandler errhandler) {
  return set_error_handler<Session>(fn::Session_set_errhandler, session, errhandler);
}

int PMPI_Session_get_errhandler(MPI_Session session, MPI_Errhandler* errhandler) {
  return get_error_handler<Session>(fn::Session_get_errhandler, session, errhandler);
}

int PMPI_Session_call_errhandler(MPI_Session session, int errorcode) {
  return call_error_handler<Session>(fn::Session_call_errhandler, session, errorcode);
}

int PMPI_Session_attach_buffer(MPI_Session session, void* buffer, int size) {
  return guarded(fn::Session_attach_buffer, session,
                 [&](Session& s) { attach_buffer(s.send_buffer, buffer, size); });
}

int PMPI_Session_attach_buffer_c(MPI_Session session, void* buffer, MPI_Count size) {
  return guarded(fn::Session_attach_buffer_c, session,
                 [&](Session& s) { attach_buffer(s.send_buffer, buffer, size); });
}

int PMPI_Session_detach_buffer(MPI_Session session, void* buffer_addr, int* size) {
  return guarded(fn::Session_detach_buffer, session,
                 [&](Session& s) { detach_buffer(s.send_buffer, buffer_addr, size); });
}

int PMPI_Session_detach_buffer_c(MPI_Session session, void* buffer_addr, MPI_Count* size) {
  return guarded(fn::Session_detach_buffer_c, session,
                 [&](Session& s) { detach_buffer(s.send_buffer, buffer_addr, size); });
}

int PMPI_Session_flush_buffer(MPI_Session session) {
  return guarded(fn::Session_flush_buffer, session,
                 [&](Session& s) { flush_buffer(s.send_buffer); });
}

int PMPI_Session_iflush_buffer(MPI_Session session, MPI_Request* request) {
  return guarded(fn::Session_iflush_buffer, session, [&](Session& s) {
    MPI_Request& result = arg::out(request, "request");
    result = start_buffer_flush(s.send_buffer, &s);
  });
}

PROFILING_ALIASES(process_session);
