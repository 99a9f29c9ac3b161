// Starting and ending the tool information interface (MPI 5.0, 15.3.4).
#include <algorithm>

#include "libmpi/tools/state.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

bool is_thread_level(int level) {
  return level == MPI_THREAD_SINGLE || level == MPI_THREAD_FUNNELED ||
         level == MPI_THREAD_SERIALIZED || level == MPI_THREAD_MULTIPLE;
}

}  // namespace

int PMPI_T_init_thread(int required, int* provided) {
  const Call call(fn::T_init_thread);
  if (!is_thread_level(required)) return MPI_T_ERR_INVALID;
  int& thread_level = state().thread_level;
  if (state().users++ == 0) thread_level = required;
  give(provided, thread_level = std::max(thread_level, required));
  return MPI_SUCCESS;
}

int PMPI_T_finalize() {
  return tools::guarded(fn::T_finalize, [&] {
    if (--state().users > 0) return;
    state().control_handles.objects.clear();
    state().sessions.objects.clear();
    state().registrations.objects.clear();
  });
}

PROFILING_ALIASES(tools_initialization);
