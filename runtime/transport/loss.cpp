#include "runtime/transport/loss.hpp"

namespace tagline {

Error Loss::error() const {
  if (is_revocation()) return {ErrorClass::revoked, "the communicator has been revoked"};
  return {ErrorClass::proc_failed, is_of_this_job ? text("rank ", dead, " of the job has died")
                                                  : "a process of another job has died"};
}

void Loss::raise() const { throw error(); }

}  // namespace tagline
