// Starting and ending the world model.
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "libmpi/support/loaded_libraries.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/world.hpp"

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

// Any thread may ask, whatever the thread level, so the answer does not enter the engine.
int answer(const char* call, int* flag, bool value) {
  if (!flag) return guarded_at_any_time(call, [&] { arg::out(flag, "flag"); });
  *flag = value ? 1 : 0;
  return MPI_SUCCESS;
}

}  // namespace

int PMPI_Init(int* /*argc*/, char*** /*argv*/) {
  return guarded_at_any_time("MPI_Init", [&] {
    check_loaded_libraries();
    world.initialize(ThreadLevel::single);
  });
}
PROFILING_ALIAS(MPI_Init);

int PMPI_Init_thread(int* /*argc*/, char*** /*argv*/, int required, int* provided) {
  return guarded_at_any_time("MPI_Init_thread", [&] {
    const ThreadLevel level = thread_level(required);
    check_loaded_libraries();
    world.initialize(level);
    if (provided) *provided = required;
  });
}
PROFILING_ALIAS(MPI_Init_thread);

int PMPI_Finalize() {
  return guarded("MPI_Finalize", [&] { world.finalize(); });
}
PROFILING_ALIAS(MPI_Finalize);

int PMPI_Initialized(int* flag) { return answer("MPI_Initialized", flag, world.was_initialized()); }
PROFILING_ALIAS(MPI_Initialized);

int PMPI_Finalized(int* flag) { return answer("MPI_Finalized", flag, world.was_finalized()); }
PROFILING_ALIAS(MPI_Finalized);

int PMPI_Query_thread(int* provided) {
  return guarded("MPI_Query_thread", [&] {
    arg::out(provided, "provided") = thread_levels[static_cast<int>(world.thread_level())];
  });
}
PROFILING_ALIAS(MPI_Query_thread);

int PMPI_Is_thread_main(int* flag) {
  return answer("MPI_Is_thread_main", flag, world.is_main_thread());
}
PROFILING_ALIAS(MPI_Is_thread_main);

// It takes no lock, so that it works whatever the other threads are doing.
int PMPI_Abort(MPI_Comm /*comm*/, int errorcode) {
  log_line(text("MPI_Abort was called with error code ", errorcode));
  Engine::abort(errorcode);
}
PROFILING_ALIAS(MPI_Abort);
