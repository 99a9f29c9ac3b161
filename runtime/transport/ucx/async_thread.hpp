// UCX's own thread. It runs for as long as any descriptor is registered with it, and a program
// whose use of MPI has ended must be left with no thread but its own. So Tagline keeps a list of
// what its worker has registered, and takes all that away while the engine rests.
#pragma once

#include "runtime/base/function_ref.hpp"

namespace tagline {

// Until this, which comes just before the worker is made, nothing is listed.
void watch_ucx_thread();

void stop_ucx_thread() noexcept;
void resume_ucx_thread();

// As if the descriptor had turned readable. It does nothing while UCX's thread has the worker.
void run_ucx_handler(int descriptor);
// Runs a step that UCX only ever takes while it keeps its thread from the worker.
void exclude_ucx_thread(FunctionRef<void()> step);

}  // namespace tagline
