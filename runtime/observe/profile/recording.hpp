// The life of a rank's record, and its way into the files that TAGLINE_PROFILE and TAGLINE_TRACE
// name.
//
// Tagline's mpiexec names a file for the record, reads it when the rank has ended, and does the
// rest. Under another launcher the ranks have to do that, while they can.
#pragma once

#include "runtime/base/function_ref.hpp"

namespace tagline {

class Comm;
struct Services;

namespace observe {

// The engine has got a user, or lost its last one. A file that cannot be written ends the process.
void open_recording(const Services& services);
void close_recording();

// The rest do nothing unless the ranks have to write the files.

// Collective, after the barrier of MPI_Finalize. If this is true, rank 0 has written them, and the
// others have to wait for it once more.
bool report_at_finalize(Comm& world) noexcept;
// These have only the records of this host. The first calls `last_barrier` in any case, and is for
// a job that had only sessions. The last is safe in a signal handler; SIGINT and SIGTERM get one
// that calls it, if they have their default action.
void report_at_exit(FunctionRef<void()> last_barrier);
void report_at_abort() noexcept;
void report_at_signal() noexcept;

}  // namespace observe
}  // namespace tagline
