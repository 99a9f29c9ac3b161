// The Wait, Test and Request_get_status families.
#include "libmpi/p2p/request_list.hpp"

using namespace tagline;

namespace {

int complete_any(const MpiFunction& function, CompletionMode mode, int count,
                 const MPI_Request* handles, int* index, int* flag, MPI_Status* status) {
  return guarded(function, [&](Call& call) {
    RequestList requests(call, mode, count, handles);
    int& found = arg::out(index, "index");
    int& is_over = arg::out(flag, "flag");
    arg::status_or_ignore(status);
    found = MPI_UNDEFINED;
    is_over = 1;
    if (!requests.has_active()) return write_empty_status(status);
    if (const auto first = requests.await_any()) {
      found = *first;
      if (rarely(failure::has_deaths) && requests.is_pending(found)) is_over = 0;
      requests.finish_one(found, status);
    } else {
      is_over = 0;
    }
  });
}

int complete_all(const MpiFunction& function, CompletionMode mode, int count,
                 const MPI_Request* handles, int* flag, MPI_Status* statuses) {
  return guarded(function, [&](Call& call) {
    RequestList requests(call, mode, count, handles);
    StatusList results(statuses, count);
    int& is_over = arg::out(flag, "flag");
    is_over = requests.await_all() ? 1 : 0;
    if (rarely(failure::has_deaths) && is_over != 0 && requests.has_pending()) {
      is_over = 0;
      requests.finish_around_hindered(results);
    } else if (is_over != 0) {
      requests.finish_all(results);
    }
    results.raise_failure();
  });
}

int complete_some(const MpiFunction& function, CompletionMode mode, int count,
                  const MPI_Request* handles, int* outcount, int* indices, MPI_Status* statuses) {
  return guarded(function, [&](Call& call) {
    RequestList requests(call, mode, count, handles);
    StatusList results(statuses, count);
    arg::array(indices, count, "array_of_indices");
    int& finished = arg::out(outcount, "outcount");
    finished = requests.has_active() ? 0 : MPI_UNDEFINED;
    if (finished == MPI_UNDEFINED) return;
    for (int i = requests.await_any().value_or(count); i < count; ++i) {
      if (!requests.is_complete(i)) continue;
      indices[finished++] = i;
      requests.finish(i, results);
    }
    results.raise_failure();
  });
}

[[gnu::flatten, gnu::noinline]] int test_guarded(MPI_Request* request, int* flag,
                                                 MPI_Status* status) {
  int index = 0;
  return complete_any(fn::Test, CompletionMode::test, 1, request, &index, flag, status);
}

// A program that polls mostly finds nothing.
[[gnu::always_inline]] inline bool is_still_pending(MPI_Request handle) {
  return took_fast_path<Request>(handle, [](const Request& request) {
    return request.is_pending() && !failure::has_deaths && Engine::is_open() &&
           Engine::current().services().progress.skips_poll();
  });
}

}  // namespace

[[gnu::flatten]] int PMPI_Wait(MPI_Request* request, MPI_Status* status) {
  int index = 0;
  int flag = 0;
  return complete_any(fn::Wait, CompletionMode::wait, 1, request, &index, &flag, status);
}

[[gnu::flatten]] int PMPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  const bool is_usual = request && flag && (status || status == MPI_STATUS_IGNORE);
  if (rarely(!is_usual) || !is_still_pending(*request)) return test_guarded(request, flag, status);
  *flag = 0;
  return MPI_SUCCESS;
}

int PMPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  int index = 0;
  return complete_any(fn::Request_get_status, CompletionMode::get_status, 1, &request, &index, flag,
                      status);
}

int PMPI_Waitany(int count, MPI_Request array_of_requests[], int* index, MPI_Status* status) {
  int flag = 0;
  return complete_any(fn::Waitany, CompletionMode::wait, count, array_of_requests, index, &flag,
                      status);
}

[[gnu::flatten]] int PMPI_Testany(int count, MPI_Request array_of_requests[], int* index, int* flag,
                                  MPI_Status* status) {
  return complete_any(fn::Testany, CompletionMode::test, count, array_of_requests, index, flag,
                      status);
}

int PMPI_Request_get_status_any(int count, const MPI_Request array_of_requests[], int* index,
                                int* flag, MPI_Status* status) {
  return complete_any(fn::Request_get_status_any, CompletionMode::get_status, count,
                      array_of_requests, index, flag, status);
}

[[gnu::flatten]] int PMPI_Waitall(int count, MPI_Request array_of_requests[],
                                  MPI_Status* array_of_statuses) {
  int flag = 0;
  return complete_all(fn::Waitall, CompletionMode::wait, count, array_of_requests, &flag,
                      array_of_statuses);
}

[[gnu::flatten]] int PMPI_Testall(int count, MPI_Request array_of_requests[], int* flag,
                                  MPI_Status* array_of_statuses) {
  return complete_all(fn::Testall, CompletionMode::test, count, array_of_requests, flag,
                      array_of_statuses);
}

int PMPI_Request_get_status_all(int count, const MPI_Request array_of_requests[], int* flag,
                                MPI_Status* array_of_statuses) {
  return complete_all(fn::Request_get_status_all, CompletionMode::get_status, count,
                      array_of_requests, flag, array_of_statuses);
}

int PMPI_Waitsome(int incount, MPI_Request array_of_requests[], int* outcount,
                  int array_of_indices[], MPI_Status* array_of_statuses) {
  return complete_some(fn::Waitsome, CompletionMode::wait, incount, array_of_requests, outcount,
                       array_of_indices, array_of_statuses);
}

[[gnu::flatten]] int PMPI_Testsome(int incount, MPI_Request array_of_requests[], int* outcount,
                                   int array_of_indices[], MPI_Status* array_of_statuses) {
  return complete_some(fn::Testsome, CompletionMode::test, incount, array_of_requests, outcount,
                       array_of_indices, array_of_statuses);
}

int PMPI_Request_get_status_some(int incount, const MPI_Request array_of_requests[], int* outcount,
                                 int array_of_indices[], MPI_Status* array_of_statuses) {
  return complete_some(fn::Request_get_status_some, CompletionMode::get_status, incount,
                       array_of_requests, outcount, array_of_indices, array_of_statuses);
}

PROFILING_ALIASES(p2p_completion);
