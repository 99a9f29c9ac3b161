// Preloaded, it makes the buffers and window memory of any test program the stand-in driver's
// device memory: on all ranks, or with TEST_GPU_RANKS=even on every other one.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tests/gpu/cuda.hpp"

namespace {

bool has_gpu() {
  static const bool answer = std::string_view(std::getenv("TEST_GPU_RANKS")) == "all" ||
                             std::strtol(std::getenv("PMI_RANK"), nullptr, 10) % 2 == 0;
  return answer;
}

[[gnu::constructor]] void start_driver() { cuInit(0); }

void* on_gpu(const void* buffer) {
  const bool is_memory = buffer && buffer != MPI_IN_PLACE;
  return stand_in::with(buffer, is_memory && has_gpu() ? stand_in::on_device : 0);
}

// The callbacks of a custom datatype run on the processor. Such a type has no size.
void* on_gpu(const void* buffer, MPI_Datatype type) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Comm_get_errhandler(MPI_COMM_SELF, &handler);
  const bool returns_errors = handler == MPI_ERRORS_RETURN;
  PMPI_Errhandler_free(&handler);
  MPI_Count size = 0;
  return returns_errors && PMPI_Type_size_c(type, &size) == MPI_SUCCESS ? on_gpu(buffer)
                                                                        : stand_in::with(buffer, 0);
}

}  // namespace

#pragma GCC visibility push(default)
#include "tests/gpu/shim_functions.hpp"

int MPI_Win_create(void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* win) {
  return PMPI_Win_create(on_gpu(base), size, disp_unit, info, comm, win);
}

int MPI_Win_get_attr(MPI_Win win, int win_keyval, void* attribute_val, int* flag) {
  const int code = PMPI_Win_get_attr(win, win_keyval, attribute_val, flag);
  auto* base = static_cast<void**>(attribute_val);
  if (code == MPI_SUCCESS && win_keyval == MPI_WIN_BASE) *base = stand_in::behind(*base);
  return code;
}

int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr) {
  const int code = PMPI_Win_shared_query(win, rank, size, disp_unit, baseptr);
  auto* base = static_cast<void**>(baseptr);
  if (code == MPI_SUCCESS) *base = stand_in::behind(*base);
  return code;
}

int MPI_Finalize() {
  if (has_gpu() && stand_in_calls("cuMemcpyAsync") + stand_in_calls("UCX cuMemcpyAsync") == 0) {
    std::fputs("no buffer was in device memory\n", stderr);
    PMPI_Abort(MPI_COMM_WORLD, 1);
  }
  return PMPI_Finalize();
}
#pragma GCC visibility pop
