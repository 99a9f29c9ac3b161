// Whether the buffers of a GPU are taken.
#include "libmpi/support/guard.hpp"
#include "runtime/gpu/detection.hpp"

using namespace tagline;

int PMPIX_Query_cuda_support() {
  bool is_supported = false;
  guarded_at_any_time(fn::Query_cuda_support, [&] { is_supported = gpu::is_available("cuda"); });
  return is_supported ? 1 : 0;
}

PROFILING_ALIASES(process_gpu_support);
