// What a rank says when it crashes: the signal, the MPI call and buffer, and a backtrace.
#pragma once

namespace tagline::observe {

// Takes those of SIGSEGV, SIGBUS, SIGFPE, SIGILL and SIGABRT that have their default action. After
// the report the signal ends the process as it would have, with the same status and core file.
void report_crashes(int rank);

}  // namespace tagline::observe
