// Starting, cancelling and freeing requests.
#include "libmpi/support/request_arguments.hpp"
#include "runtime/engine/session.hpp"

using namespace tagline;

namespace {

// The program can no longer wait for the request, so MPI_Session_finalize has to.
void leave_to_session(Request& request) {
  const auto* comm = request.is_pending() ? dynamic_cast<const Comm*>(request.owner()) : nullptr;
  if (Session* session = comm ? comm->group().session().get() : nullptr) session->adopt(request);
}

int start_all(const MpiFunction& function, int count, MPI_Request* handles) {
  return guarded(function, [&](Call& call) {
    for (const MPI_Request& handle : arg::array(handles, count, "the request")) {
      Request& request = arg::request(call, handle);
      if (!request.is_persistent()) fail(ErrorClass::request, "the request is not persistent");
      if (request.is_active())
        fail(ErrorClass::request, "the request is active; complete it first");
      if (rarely(request.observation())) observe::restart(request);
      request.start();
    }
  });
}

}  // namespace

int PMPI_Start(MPI_Request* request) { return start_all(fn::Start, 1, request); }

int PMPI_Startall(int count, MPI_Request array_of_requests[]) {
  return start_all(fn::Startall, count, array_of_requests);
}

int PMPI_Cancel(MPI_Request* request) {
  return guarded(fn::Cancel, [&](Call& call) {
    if (is_finished_request(arg::out(request, "request"))) return;
    const Ref<Request> operation = &arg::request(call, *request);
    if (!operation->is_active()) return;
    if (check::is_on) check::cancelling(*operation);
    operation->cancel();
  });
}

int PMPI_Request_free(MPI_Request* request) {
  return guarded(fn::Request_free, [&](Call& call) {
    Ref<Request> operation;
    if (!is_finished_request(arg::out(request, "request")))
      operation = &arg::request(call, *request);
    *request = MPI_REQUEST_NULL;
    if (!operation) return;
    if (operation->observation()) observe::forget(*operation);
    if (check::is_on) check::freed(*operation);
    Handles<Request>::withdraw(*operation);
    leave_to_session(*operation);
    operation->abandon();
  });
}

PROFILING_ALIASES(p2p_requests);
