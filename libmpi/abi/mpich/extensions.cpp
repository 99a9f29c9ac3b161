// MPICH's own functions, as far as programs and its Fortran library need them.
#include "libmpi/legacy/load_only.hpp"
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/gpu/detection.hpp"

using namespace tagline;

namespace {

int refuse(const MpiFunction& call) {
  return guarded_at_any_time(call, [] {
    fail(ErrorClass::unsupported_operation, "Tagline does not have this extension of MPICH");
  });
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int PMPIX_Query_hip_support() { return 0; }

int PMPIX_Query_ze_support() { return 0; }

int PMPIX_GPU_query_support(int gpu_type, int* is_supported) {
  return guarded_at_any_time(fn::GPU_query_support, [&] {
    arg::out(is_supported, "is_supported") =
        gpu_type == MPIX_GPU_SUPPORT_CUDA && gpu::is_available("cuda") ? 1 : 0;
  });
}

PROFILING_ALIASES(abi_mpich_extensions);

#define MISSING_EXTENSION(name)                   \
  int P##name() {                                 \
    static constexpr MpiFunction function{#name}; \
    return refuse(function);                      \
  }                                               \
  PROFILING_ALIAS(name);
#include "missing_extensions.def"
#undef MISSING_EXTENSION

// Only MPICH's Fortran library uses these.
int MPIR_fortran_false = 0;
int MPIR_fortran_true = 1;

}  // extern "C"
#pragma GCC visibility pop

LOAD_ONLY(MPII_Comm_get_attr)
LOAD_ONLY(MPII_Comm_set_attr)
LOAD_ONLY(MPII_Grequest_set_lang_f77)
LOAD_ONLY(MPII_Type_get_attr)
LOAD_ONLY(MPII_Type_set_attr)
LOAD_ONLY(MPII_Win_get_attr)
LOAD_ONLY(MPII_Win_set_attr)
