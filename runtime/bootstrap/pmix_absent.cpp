// Takes the place of pmix_client.cpp in a build without PMIx.
#include "runtime/base/error.hpp"
#include "runtime/bootstrap/pmix_client.hpp"

namespace tagline {

bool speaks_pmix() { return false; }

Ref<Bootstrap> join_pmix() {
  fail(ErrorClass::other,
       "the launcher offers PMIx, but Tagline was built without it; use Tagline's mpiexec or "
       "srun --mpi=pmi2, or build Tagline with -Dpmix=enabled");
}

}  // namespace tagline
