// An array of requests, as the completion calls see it.
#pragma once

#include "libmpi/support/request_arguments.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/failure/monitor.hpp"

namespace tagline {

enum class CompletionMode : std::uint8_t {
  wait,
  test,
  get_status,  // As test, but the requests stay as they are.
};

void write_empty_status(MPI_Status* status);

// The statuses of a call that completes several requests. MPI_ERROR is written only if one fails.
class StatusList {
 public:
  StatusList(MPI_Status* statuses, int count);

  bool is_ignored() const { return statuses_ == MPI_STATUSES_IGNORE; }
  // The next status, or MPI_STATUS_IGNORE.
  MPI_Status* next() {
    if (is_ignored()) return MPI_STATUS_IGNORE;
    if (has_failure()) statuses_[used_].MPI_ERROR = MPI_SUCCESS;
    return &statuses_[used_++];
  }
  // Of the request whose status came last.
  void record_failure(int index, const Error& error);

  bool has_failure() const { return first_failure_.has_value(); }
  void raise_failure() const {
    if (first_failure_) throw Error(*first_failure_);
  }

 private:
  MPI_Status* statuses_;
  int used_ = 0;
  std::optional<Error> first_failure_;
};

class RequestList final : private Awaited {
 public:
  // Checks every handle.
  RequestList(Call& call, CompletionMode mode, int count, const MPI_Request* handles);

  bool has_active() const { return has_active_; }
  // Active, and no longer pending. Or else it has a hindrance, which is reported in place of its
  // end.
  bool is_complete(int index) const {
    const Request* request = find(index);
    if (!request) return is_finished_request(handles_[index]);
    return request->is_pending() ? rarely(failure::has_deaths) && is_hindered(*request)
                                 : request->is_active();
  }

  bool is_pending(int index) const { return find(index) && find(index)->is_pending(); }
  bool has_pending() const;

  // These block or not, as the mode says.
  std::optional<int> await_any();
  bool await_all();

  // Reports a request that is not pending, and retires it unless the mode is `get_status`.
  void finish(int index, StatusList& results) {
    if (!results.is_ignored() || mode_ == CompletionMode::get_status || !dispose(handles_[index]))
      finish_with_status(index, results);
  }
  void finish_all(StatusList& results);

  // For when await_all() has ended at a hindrance. What is pending stays so.
  void finish_around_hindered(StatusList& results);
  // Likewise, but the request's own error is the call's.
  void finish_one(int index, MPI_Status* status) {
    if (status != MPI_STATUS_IGNORE || mode_ == CompletionMode::get_status ||
        !dispose(handles_[index]))
      finish_alone(index, status);
  }

 private:
  [[gnu::cold, gnu::noinline]] static bool is_hindered(const Request& request);
  [[gnu::cold, gnu::noinline]] bool has_hindered(int first) const;

  Request* find(int index) const { return Handles<Request>::find(handles_[index]); }
  // The short way to finish, where nothing needs to be reported.
  static bool dispose(MPI_Request& handle) {
    if (handle != finished_request()) {
      const Request* request = Handles<Request>::find(handle);
      if (!request || !request->is_disposable()) return false;
      Handles<Request>::withdraw(*request);
    }
    handle = MPI_REQUEST_NULL;
    return true;
  }
  void finish_alone(int index, MPI_Status* status);
  void finish_with_status(int index, StatusList& results);
  template <class Done>
  bool await(const Done& done);
  void report(Request& request, int index, MPI_Status* status);
  void retire(Request& request, int index);
  void describe(Needs& needs) const override;

  Call& call_;
  CompletionMode mode_;
  int count_;
  MPI_Request* handles_;
  bool has_active_ = false;
  bool awaits_any_ = false;
  bool has_failed_ = false;
};

inline StatusList::StatusList(MPI_Status* statuses, int count) : statuses_(statuses) {
  if (statuses != MPI_STATUSES_IGNORE) arg::array(statuses, count, "array_of_statuses");
}

inline RequestList::RequestList(Call& call, CompletionMode mode, int count,
                                const MPI_Request* handles)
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

inline std::optional<int> RequestList::await_any() {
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

inline bool RequestList::await_all() {
  int settled = 0;
  return await([&] {
    int next = settled;
    for (; next < count_; ++next) {
      const Request* request = find(next);
      if (request && request->is_pending()) break;
    }
    settled = next;
    return next == count_ || (rarely(failure::has_deaths) && has_hindered(next));
  });
}

inline void RequestList::finish_all(StatusList& results) {
  int next = 0;
  if (results.is_ignored() && mode_ != CompletionMode::get_status) {
    MPI_Request* const handles = handles_;
    for (const int count = count_; next < count && dispose(handles[next]);) ++next;
  }
  while (next < count_) finish(next++, results);
}

}  // namespace tagline
