// Performance variables (MPI 5.0, 15.3.7).
#include "libmpi/tools/state.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/engine/engine.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

Pending pending() {
  return Engine::is_open() ? Engine::current().services().progress.transport().activity.pending()
                           : Pending{};
}

constexpr PerformanceVariable variables[] = {
    {"messages_sent", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.messages_sent; }, "Messages sent, those of collectives included"},
    {"bytes_sent", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.bytes_sent; }, "Bytes in the messages sent"},
    {"messages_received", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.messages_received; }, "Messages received, those of collectives included"},
    {"bytes_received", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.bytes_received; }, "Bytes in the messages received"},
    {"messages_piped", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.channel_messages; }, "Messages sent through a shared-memory channel"},
    {"bytes_fetched", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.single_copy_bytes; },
     "Bytes that this process moved from or to another's memory in a single copy"},
    {"rdma_accesses", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.rdma_accesses; },
     "Puts, gets and atomics of UCX's that windows have started"},
    {"sends_held_back", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.sends_held_back; },
     "Sends that had to wait because their receiver was behind"},
    {"connections", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.connections; }, "Processes to which this one has connected"},
    {"posted_receives", MPI_T_PVAR_CLASS_LEVEL, Category::messages,
     []() -> std::int64_t { return std::ssize(pending().receives); },
     "Receives that are posted and not complete"},
    {"unfinished_sends", MPI_T_PVAR_CLASS_LEVEL, Category::messages,
     []() -> std::int64_t { return std::ssize(pending().sends); },
     "Sends that are under way and not complete"},
    {"sleeps", MPI_T_PVAR_CLASS_COUNTER, Category::waiting, [] { return counters.sleeps; },
     "How often the rank has gone to sleep in a wait"},
    {"time_asleep", MPI_T_PVAR_CLASS_TIMER, Category::waiting,
     [] { return counters.nanoseconds_asleep; }, "Seconds that the rank has slept in waits"},
};

template <class Body>
int on_handle(const MpiFunction& call, MPI_T_pvar_session session, MPI_T_pvar_handle handle,
              const Body& body) {
  return tools::guarded(call, [&] { body(state().sessions.at(session).at(handle)); });
}

// MPI_T_PVAR_ALL_HANDLES leaves out the variables to which the action does not apply.
int on_one_or_all(const MpiFunction& call, MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                  void (PerformanceHandle::*action)()) {
  return tools::guarded(call, [&] {
    PerformanceSession& handles = state().sessions.at(session);
    if (handle != MPI_T_PVAR_ALL_HANDLES) return (handles.at(handle).*action)();
    for (auto& [each, pvar] : handles.objects) {
      if (!pvar.is_level()) (pvar.*action)();
    }
  });
}

}  // namespace

std::vector<Category> tools::performance_categories() {
  std::vector<Category> placement;
  for (const PerformanceVariable& variable : variables) placement.push_back(variable.category);
  return placement;
}

int PMPI_T_pvar_get_num(int* num_pvar) {
  return tools::guarded(fn::T_pvar_get_num,
                        [&] { arg::out(num_pvar, "num_pvar") = std::size(variables); });
}

int PMPI_T_pvar_get_info(int pvar_index, char* name, int* name_len, int* verbosity, int* var_class,
                         MPI_Datatype* datatype, MPI_T_enum* enumtype, char* desc, int* desc_len,
                         int* bind, int* readonly, int* continuous, int* atomic) {
  return tools::guarded(fn::T_pvar_get_info, [&] {
    const PerformanceVariable& variable = entry_at(variables, pvar_index);
    give_string(variable.name, name, name_len);
    give_string(variable.description, desc, desc_len);
    give(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    give(var_class, variable.variable_class);
    give(datatype, variable.is_timer() ? MPI_DOUBLE : MPI_UNSIGNED_LONG_LONG);
    give(enumtype, MPI_T_ENUM_NULL);
    give(bind, MPI_T_BIND_NO_OBJECT);
    give(readonly, variable.is_level());
    give(continuous, variable.is_level());
    give(atomic, !variable.is_level());
  });
}

int PMPI_T_pvar_get_index(const char* name, int var_class, int* pvar_index) {
  return tools::guarded(fn::T_pvar_get_index, [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(pvar_index, "pvar_index") =
        index_where(variables, [&](const PerformanceVariable& variable) {
          return variable.name == wanted && variable.variable_class == var_class;
        });
  });
}

int PMPI_T_pvar_session_create(MPI_T_pvar_session* session) {
  return tools::guarded(fn::T_pvar_session_create, [&] {
    MPI_T_pvar_session& result = arg::out(session, "session");
    result = state().sessions.add({});
  });
}

int PMPI_T_pvar_session_free(MPI_T_pvar_session* session) {
  return tools::guarded(fn::T_pvar_session_free, [&] {
    state().sessions.remove(arg::out(session, "session"));
    *session = MPI_T_PVAR_SESSION_NULL;
  });
}

int PMPI_T_pvar_handle_alloc(MPI_T_pvar_session session, int pvar_index, void* /*obj_handle*/,
                             MPI_T_pvar_handle* handle, int* count) {
  return tools::guarded(fn::T_pvar_handle_alloc, [&] {
    PerformanceSession& handles = state().sessions.at(session);
    MPI_T_pvar_handle& result = arg::out(handle, "handle");
    arg::out(count, "count") = 1;
    result = handles.add(PerformanceHandle(entry_at(variables, pvar_index)));
  });
}

int PMPI_T_pvar_handle_free(MPI_T_pvar_session session, MPI_T_pvar_handle* handle) {
  return tools::guarded(fn::T_pvar_handle_free, [&] {
    state().sessions.at(session).remove(arg::out(handle, "handle"));
    *handle = MPI_T_PVAR_HANDLE_NULL;
  });
}

int PMPI_T_pvar_start(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all(fn::T_pvar_start, session, handle, &PerformanceHandle::start);
}

int PMPI_T_pvar_stop(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all(fn::T_pvar_stop, session, handle, &PerformanceHandle::stop);
}

int PMPI_T_pvar_reset(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all(fn::T_pvar_reset, session, handle, &PerformanceHandle::reset);
}

int PMPI_T_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf) {
  return on_handle(fn::T_pvar_read, session, handle,
                   [&](const PerformanceHandle& pvar) { pvar.read(arg::not_null(buf, "buf")); });
}

int PMPI_T_pvar_write(MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void* buf) {
  return on_handle(fn::T_pvar_write, session, handle,
                   [&](PerformanceHandle& pvar) { pvar.write(arg::not_null(buf, "buf")); });
}

int PMPI_T_pvar_readreset(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf) {
  return on_handle(fn::T_pvar_readreset, session, handle, [&](PerformanceHandle& pvar) {
    pvar.read(arg::not_null(buf, "buf"));
    pvar.reset();
  });
}

PROFILING_ALIASES(tools_performance);
