// Performance variables (MPI 5.0, 15.3.7). The totals always run; a handle shows how much its total
// has grown while the handle was started, so no handle affects another.
#include "libmpi/support/tools.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/engine/engine.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

struct Variable {
  // A level shows the present state, so it can be neither stopped nor written.
  bool is_level() const { return variable_class == MPI_T_PVAR_CLASS_LEVEL; }
  bool is_timer() const { return variable_class == MPI_T_PVAR_CLASS_TIMER; }

  const char* name;
  int variable_class;
  Category category;
  std::int64_t (*total)();
  const char* description;
};

Pending pending() {
  return Engine::is_open() ? Engine::current().services().progress.transport().pending()
                           : Pending{};
}

constexpr Variable variables[] = {
    {"messages_sent", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.messages_sent; }, "Messages sent, those of collectives included"},
    {"bytes_sent", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.bytes_sent; }, "Bytes in the messages sent"},
    {"messages_received", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.messages_received; }, "Messages received, those of collectives included"},
    {"bytes_received", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.bytes_received; }, "Bytes in the messages received"},
    {"messages_piped", MPI_T_PVAR_CLASS_COUNTER, Category::messages,
     [] { return counters.messages_piped; }, "Messages sent through a pipe of shared memory"},
    {"bytes_fetched", MPI_T_PVAR_CLASS_AGGREGATE, Category::messages,
     [] { return counters.bytes_fetched; }, "Bytes read from the memory of a sender that was away"},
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

class Gauge {
 public:
  explicit Gauge(const Variable& variable) : variable_(&variable) {}

  bool is_level() const { return variable_->is_level(); }

  void start() { run(true); }
  void stop() { run(false); }
  void reset() { set(0); }

  void read(void* buffer) const {
    if (variable_->is_timer()) {
      give(static_cast<double*>(buffer), static_cast<double>(value()) / second);
    } else {
      give(static_cast<unsigned long long*>(buffer), value());
    }
  }

  void write(const void* buffer) {
    if (!variable_->is_timer()) return set(*static_cast<const unsigned long long*>(buffer));
    const double seconds = *static_cast<const double*>(buffer);
    require(seconds >= 0 && seconds < 1e9, MPI_T_ERR_INVALID);
    set(static_cast<std::uint64_t>(seconds * second));
  }

 private:
  std::uint64_t running_total() const { return is_started_ || is_level() ? variable_->total() : 0; }
  std::uint64_t value() const { return offset_ + running_total(); }

  void set(std::uint64_t wanted) {
    require(!is_level(), MPI_T_ERR_PVAR_NO_WRITE);
    offset_ = wanted - running_total();
  }

  void run(bool is_started) {
    require(!is_level(), MPI_T_ERR_PVAR_NO_STARTSTOP);
    const std::uint64_t so_far = value();
    is_started_ = is_started;
    set(so_far);
  }

  const Variable* variable_;
  std::uint64_t offset_ = 0;
  bool is_started_ = false;
};

using Gauges = Registry<MPI_T_pvar_handle, Gauge>;
using Sessions = Registry<MPI_T_pvar_session, Gauges, MPI_T_ERR_INVALID_SESSION>;

template <class Body>
int on_gauge(const char* call, MPI_T_pvar_session session, MPI_T_pvar_handle handle,
             const Body& body) {
  return tools::guarded(call, [&] { body(lasting<Sessions>().at(session).at(handle)); });
}

// MPI_T_PVAR_ALL_HANDLES leaves out the variables to which the action does not apply.
int on_one_or_all(const char* call, MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                  void (Gauge::*action)()) {
  return tools::guarded(call, [&] {
    Gauges& gauges = lasting<Sessions>().at(session);
    if (handle != MPI_T_PVAR_ALL_HANDLES) return (gauges.at(handle).*action)();
    for (auto& [each, gauge] : gauges.objects) {
      if (!gauge.is_level()) (gauge.*action)();
    }
  });
}

}  // namespace

std::vector<Category> tools::performance_categories() {
  std::vector<Category> placement;
  for (const Variable& variable : variables) placement.push_back(variable.category);
  return placement;
}

void tools::free_performance_sessions() { lasting<Sessions>().objects.clear(); }

int PMPI_T_pvar_get_num(int* num_pvar) {
  return tools::guarded("MPI_T_pvar_get_num",
                        [&] { arg::out(num_pvar, "num_pvar") = std::size(variables); });
}
PROFILING_ALIAS(MPI_T_pvar_get_num);

int PMPI_T_pvar_get_info(int pvar_index, char* name, int* name_len, int* verbosity, int* var_class,
                         MPI_Datatype* datatype, MPI_T_enum* enumtype, char* desc, int* desc_len,
                         int* bind, int* readonly, int* continuous, int* atomic) {
  return tools::guarded("MPI_T_pvar_get_info", [&] {
    const Variable& variable = entry_at(variables, pvar_index);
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
PROFILING_ALIAS(MPI_T_pvar_get_info);

int PMPI_T_pvar_get_index(const char* name, int var_class, int* pvar_index) {
  return tools::guarded("MPI_T_pvar_get_index", [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(pvar_index, "pvar_index") = index_where(variables, [&](const Variable& variable) {
      return variable.name == wanted && variable.variable_class == var_class;
    });
  });
}
PROFILING_ALIAS(MPI_T_pvar_get_index);

int PMPI_T_pvar_session_create(MPI_T_pvar_session* session) {
  return tools::guarded("MPI_T_pvar_session_create", [&] {
    MPI_T_pvar_session& result = arg::out(session, "session");
    result = lasting<Sessions>().add({});
  });
}
PROFILING_ALIAS(MPI_T_pvar_session_create);

int PMPI_T_pvar_session_free(MPI_T_pvar_session* session) {
  return tools::guarded("MPI_T_pvar_session_free", [&] {
    lasting<Sessions>().remove(arg::out(session, "session"));
    *session = MPI_T_PVAR_SESSION_NULL;
  });
}
PROFILING_ALIAS(MPI_T_pvar_session_free);

int PMPI_T_pvar_handle_alloc(MPI_T_pvar_session session, int pvar_index, void* /*obj_handle*/,
                             MPI_T_pvar_handle* handle, int* count) {
  return tools::guarded("MPI_T_pvar_handle_alloc", [&] {
    Gauges& gauges = lasting<Sessions>().at(session);
    MPI_T_pvar_handle& result = arg::out(handle, "handle");
    arg::out(count, "count") = 1;
    result = gauges.add(Gauge(entry_at(variables, pvar_index)));
  });
}
PROFILING_ALIAS(MPI_T_pvar_handle_alloc);

int PMPI_T_pvar_handle_free(MPI_T_pvar_session session, MPI_T_pvar_handle* handle) {
  return tools::guarded("MPI_T_pvar_handle_free", [&] {
    lasting<Sessions>().at(session).remove(arg::out(handle, "handle"));
    *handle = MPI_T_PVAR_HANDLE_NULL;
  });
}
PROFILING_ALIAS(MPI_T_pvar_handle_free);

int PMPI_T_pvar_start(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all("MPI_T_pvar_start", session, handle, &Gauge::start);
}
PROFILING_ALIAS(MPI_T_pvar_start);

int PMPI_T_pvar_stop(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all("MPI_T_pvar_stop", session, handle, &Gauge::stop);
}
PROFILING_ALIAS(MPI_T_pvar_stop);

int PMPI_T_pvar_reset(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return on_one_or_all("MPI_T_pvar_reset", session, handle, &Gauge::reset);
}
PROFILING_ALIAS(MPI_T_pvar_reset);

int PMPI_T_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf) {
  return on_gauge("MPI_T_pvar_read", session, handle,
                  [&](const Gauge& gauge) { gauge.read(arg::not_null(buf, "buf")); });
}
PROFILING_ALIAS(MPI_T_pvar_read);

int PMPI_T_pvar_write(MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void* buf) {
  return on_gauge("MPI_T_pvar_write", session, handle,
                  [&](Gauge& gauge) { gauge.write(arg::not_null(buf, "buf")); });
}
PROFILING_ALIAS(MPI_T_pvar_write);

int PMPI_T_pvar_readreset(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf) {
  return on_gauge("MPI_T_pvar_readreset", session, handle, [&](Gauge& gauge) {
    gauge.read(arg::not_null(buf, "buf"));
    gauge.reset();
  });
}
PROFILING_ALIAS(MPI_T_pvar_readreset);
