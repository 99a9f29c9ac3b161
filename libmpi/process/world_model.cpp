// Starting and ending the world model.
#include "libmpi/fortran/units.hpp"
#include "libmpi/process/unfreed_handles.hpp"
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/guard.hpp"
#include "libmpi/support/loaded_libraries.hpp"
#include "libmpi/support/start_info.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/world.hpp"
#include "runtime/process/connections.hpp"

using namespace tagline;

namespace {

constexpr int thread_levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                                 MPI_THREAD_MULTIPLE};

ThreadLevel thread_level(int required) {
  for (std::size_t i = 0; i < std::size(thread_levels); ++i) {
    if (thread_levels[i] == required) return static_cast<ThreadLevel>(i);
  }
  fail(ErrorClass::arg, required, " is not one of the MPI_THREAD_* levels");
}

void initialize(ThreadLevel level) {
  check_loaded_libraries();
  const ErrorHandler* handler = initial_error_handler();
  world.initialize(level);
  Info& environment = environment_info();
  environment.set("thread_level", thread_level_names[static_cast<int>(level)]);
  if (start_key("maxprocs").empty()) environment.set("maxprocs", text(world.comm_world()->size()));
  Comm* parent = process::Connections::of(world.comm_world()->services()).parent.get();
  for (Comm* comm : {world.comm_world(), world.comm_self(), parent}) {
    if (!comm) continue;
    comm->error_handler = handler;
    add_hints(*comm, &environment);
  }
}

// Any thread may ask, whatever the thread level, so the answer does not enter the engine.
int answer(const MpiFunction& call, int* flag, bool value) {
  if (!flag) return guarded_at_any_time(call, [&] { arg::out(flag, "flag"); });
  *flag = value ? 1 : 0;
  return MPI_SUCCESS;
}

}  // namespace

int PMPI_Init(int* /*argc*/, char*** /*argv*/) {
  return guarded_at_any_time(fn::Init, [&] { initialize(ThreadLevel::single); });
}

int PMPI_Init_thread(int* /*argc*/, char*** /*argv*/, int required, int* provided) {
  return guarded_at_any_time(fn::Init_thread, [&] {
    initialize(thread_level(required));
    if (provided) *provided = required;
  });
}

int PMPI_Finalize() {
  return guarded(fn::Finalize, [&] {
    try {
      world.finalize();
    } catch (...) {
      invalidate_unfreed_handles();
      throw;
    }
    invalidate_unfreed_handles();
  });
}

int PMPI_Initialized(int* flag) { return answer(fn::Initialized, flag, world.was_initialized()); }

int PMPI_Finalized(int* flag) { return answer(fn::Finalized, flag, world.was_finalized()); }

int PMPI_Query_thread(int* provided) {
  return guarded(fn::Query_thread, [&] {
    arg::out(provided, "provided") = thread_levels[static_cast<int>(world.thread_level())];
  });
}

int PMPI_Is_thread_main(int* flag) {
  return answer(fn::Is_thread_main, flag, world.is_main_thread());
}

// It takes no lock, so that it works whatever the other threads are doing.
int PMPI_Abort(MPI_Comm comm, int errorcode) {
  log_line(text("MPI_Abort was called with error code ", errorcode));
  fortran::flush_units();
  comm == MPI_COMM_SELF ? Engine::abort_self(errorcode) : Engine::abort(errorcode);
}

PROFILING_ALIASES(process_world_model);
