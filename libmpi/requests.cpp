// Starting, cancelling and freeing requests.
#include "libmpi/support/request_arguments.hpp"

using namespace tagline;

namespace {

Request& named_request(Call& call, MPI_Request handle) {
  Request& request = Handles<Request>::get(handle);
  call.raise_on(request.owner());
  return request;
}

int start_all(const char* name, int count, MPI_Request* handles) {
  return guarded(name, [&](Call& call) {
    for (const MPI_Request& handle : arg::array(handles, count, "the request")) {
      Request& request = named_request(call, handle);
      if (!request.is_persistent()) fail(ErrorClass::request, "the request is not persistent");
      if (request.is_active())
        fail(ErrorClass::request, "the request is active; complete it first");
      request.start();
    }
  });
}

}  // namespace

int PMPI_Start(MPI_Request* request) { return start_all("MPI_Start", 1, request); }
PROFILING_ALIAS(MPI_Start);

int PMPI_Startall(int count, MPI_Request array_of_requests[]) {
  return start_all("MPI_Startall", count, array_of_requests);
}
PROFILING_ALIAS(MPI_Startall);

int PMPI_Cancel(MPI_Request* request) {
  return guarded("MPI_Cancel", [&](Call& call) {
    if (is_finished_request(arg::out(request, "request"))) return;
    const Ref<Request> operation = &named_request(call, *request);
    if (operation->is_active()) operation->cancel();
  });
}
PROFILING_ALIAS(MPI_Cancel);

int PMPI_Request_free(MPI_Request* request) {
  return guarded("MPI_Request_free", [&](Call& call) {
    Ref<Request> operation;
    if (!is_finished_request(arg::out(request, "request")))
      operation = &named_request(call, *request);
    *request = MPI_REQUEST_NULL;
    if (!operation) return;
    Handles<Request>::withdraw(*operation);
    operation->abandon();
  });
}
PROFILING_ALIAS(MPI_Request_free);
