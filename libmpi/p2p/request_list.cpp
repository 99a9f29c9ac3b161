#include "libmpi/p2p/request_list.hpp"

#include "libmpi/support/error_codes.hpp"
#include "runtime/engine/engine.hpp"

namespace tagline {

void write_empty_status(MPI_Status* status) {
  write_status({}, status);
  if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = MPI_SUCCESS;
}

StatusList::StatusList(MPI_Status* statuses, int count) : statuses_(statuses) {
  if (statuses != MPI_STATUSES_IGNORE) arg::array(statuses, count, "array_of_statuses");
}

void StatusList::record_failure(int index, const Error& error) {
  if (statuses_ != MPI_STATUSES_IGNORE) {
    for (int i = 0; !has_failure() && i < used_; ++i) statuses_[i].MPI_ERROR = MPI_SUCCESS;
    statuses_[used_ - 1].MPI_ERROR = code_of(error);
  }
  if (!has_failure())
    first_failure_ = Error::in_status(error, text("request ", index, " failed: ", error.what()));
}

RequestList::RequestList(Call& call, CompletionMode mode, int count, const MPI_Request* handles)
    : call_(call),
      mode_(mode),
      count_(count),
      handles_(const_cast<MPI_Request*>(arg::array(handles, count, "the request").data())) {
  bool any = false;
  for (int i = 0; i < count; ++i) {
    if (handles[i] == MPI_REQUEST_NULL) continue;
    any |= is_finished_request(handles[i]) || Handles<Request>::get(handles[i]).is_active();
  }
  has_active_ = any;
}

template <class Done>
bool RequestList::await(const Done& done) {
  Progress& progress = Engine::current().services().progress;
  if (mode_ != CompletionMode::wait) return progress.test(done);
  progress.wait(*this, done);
  return true;
}

std::optional<int> RequestList::await_any() {
  awaits_any_ = true;
  int index = 0;
  const bool found = await([&] {
    for (index = 0; index < count_; ++index) {
      if (is_complete(index)) return true;
    }
    return false;
  });
  return found ? std::optional(index) : std::nullopt;
}

bool RequestList::await_all() {
  int settled = 0;
  return await([&] {
    int next = settled;
    for (; next < count_; ++next) {
      const Request* request = find(next);
      if (request && request->is_pending()) break;
    }
    settled = next;
    return next == count_;
  });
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
    Handles<Request>::withdraw(request);
    handles_[index] = MPI_REQUEST_NULL;
  }
  request.retire();
}

inline void RequestList::report(Request& request, int index, MPI_Status* status) {
  try {
    StatusOut result(status);
    request.collect(result);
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

void RequestList::finish_all(StatusList& results) {
  int next = 0;
  if (results.is_ignored() && mode_ != CompletionMode::get_status) {
    MPI_Request* const handles = handles_;
    for (const int count = count_; next < count && dispose(handles[next]);) ++next;
  }
  while (next < count_) finish(next++, results);
}

[[gnu::flatten]] void RequestList::finish_with_status(int index, StatusList& results) {
  try {
    finish_alone(index, results.next());
  } catch (...) {
    results.record_failure(index, current_error());
  }
}

}  // namespace tagline
