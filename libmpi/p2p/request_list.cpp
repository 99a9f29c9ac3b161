#include "libmpi/p2p/request_list.hpp"

#include "libmpi/support/error_codes.hpp"

namespace tagline {

void write_empty_status(MPI_Status* status) {
  write_status({}, status);
  if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = MPI_SUCCESS;
}

void StatusList::record_failure(int index, const Error& error) {
  if (statuses_ != MPI_STATUSES_IGNORE) {
    for (int i = 0; !has_failure() && i < used_; ++i) statuses_[i].MPI_ERROR = MPI_SUCCESS;
    statuses_[used_ - 1].MPI_ERROR = code_of(error);
  }
  if (!has_failure())
    first_failure_ = Error::in_status(error, text("request ", index, " failed: ", error.what()));
}

bool RequestList::is_hindered(const Request& request) { return request.hindrance().has_value(); }

bool RequestList::has_hindered(int first) const {
  for (int i = first; i < count_; ++i) {
    if (is_pending(i) && is_hindered(*find(i))) return true;
  }
  return false;
}

bool RequestList::has_pending() const {
  for (int i = 0; i < count_; ++i) {
    if (is_pending(i)) return true;
  }
  return false;
}

void RequestList::finish_around_hindered(StatusList& results) {
  std::vector<MPI_Status*> unfinished;
  for (int i = 0; i < count_; ++i) {
    if (is_pending(i) && !is_hindered(*find(i))) {
      unfinished.push_back(results.next());
    } else {
      finish(i, results);
    }
  }
  for (MPI_Status* status : unfinished) {
    if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = MPI_ERR_PENDING;
  }
}

void RequestList::describe(Needs& needs) const {
  needs.one_suffices = awaits_any_ && count_ > 1;
  for (int i = 0; i < count_; ++i) {
    const Request* request = find(i);
    if (request && request->is_pending()) request->describe(needs);
  }
}

inline void RequestList::retire(Request& request, int index) {
  if (mode_ == CompletionMode::get_status) return;
  if (!request.is_persistent()) {
    if (rarely(request.observation())) observe::forget(request);
    Handles<Request>::withdraw(request);
    handles_[index] = MPI_REQUEST_NULL;
  }
  request.retire();
}

inline void RequestList::report(Request& request, int index, MPI_Status* status) {
  try {
    StatusOut result(status);
    rarely(request.observation()) ? observe::collect(request, result) : request.collect(result);
  } catch (...) {
    retire(request, index);
    throw;
  }
  retire(request, index);
}

void RequestList::finish_alone(int index, MPI_Status* status) {
  if (const Ref<Request> request = find(index)) {
    if (!request->is_active()) return write_empty_status(status);
    try {
      if (const auto death = rarely(request->is_pending()) ? request->hindrance() : std::nullopt) {
        fail(ErrorClass::proc_failed_pending, death->error().what(),
             "; the receive stays posted, and can be waited for after MPIX_Comm_ack_failed");
      }
      report(*request, index, status);
    } catch (...) {
      if (!std::exchange(has_failed_, true)) call_.raise_on(request->owner());
      throw;
    }
  } else if (is_finished_request(handles_[index])) {
    write_status({handles_[index] == null_process_request() ? null_process : any_source}, status);
    if (mode_ != CompletionMode::get_status) handles_[index] = MPI_REQUEST_NULL;
  } else if (handles_[index] == MPI_REQUEST_NULL) {
    write_empty_status(status);
  } else {
    fail(ErrorClass::request, "the same request is in the array twice");
  }
}

[[gnu::flatten]] void RequestList::finish_with_status(int index, StatusList& results) {
  try {
    finish_alone(index, results.next());
  } catch (...) {
    results.record_failure(index, current_error());
  }
}

}  // namespace tagline
