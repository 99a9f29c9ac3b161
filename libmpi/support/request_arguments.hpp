// Request handles and statuses.
#pragma once

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/progress/request.hpp"

namespace tagline {

template <>
struct HandleTraits<Request> {
  using Handle = MPI_Request;
  static constexpr HandleKind kind = HandleKind::request;
  static constexpr ErrorClass error_class = ErrorClass::request;
  static constexpr const char* noun = "request";
  static Handle null() { return MPI_REQUEST_NULL; }
};

// Operations that were over as soon as they began have no Request, and share these handles. They
// lie in a kind of their own, which has no table.
inline MPI_Request finished_request(std::uint32_t which = 0) {
  constexpr auto kind = static_cast<std::uint32_t>(HandleKind::count);
  return handle_with_value<MPI_Request>(abi::dynamic_handle_prefix |
                                        kind << HandleTable::number_bits | which);
}
inline MPI_Request null_process_request() { return finished_request(1); }
inline bool is_finished_request(MPI_Request handle) {
  return handle == finished_request() || handle == null_process_request();
}

// Observers are to see the program complete each operation, so even a finished one has a Request.
[[gnu::cold, gnu::noinline]] inline MPI_Request publish_observed(Request* started) {
  const Ref<Request> request = observe::attach(started);
  return request ? Handles<Request>::publish(*request) : finished_request();
}

// The handle of a started operation. Null stands for one that is already over.
inline MPI_Request publish_started(const Ref<Request>& request) {
  if (rarely(observe::is_on)) return publish_observed(request.get());
  return request ? Handles<Request>::publish(*request) : finished_request();
}

inline MPI_Request publish_persistent(const Ref<Request>& request) {
  request->make_persistent();
  if (check::is_on) check::made(*request, "persistent request");
  return publish_started(request);
}

// It leaves MPI_ERROR alone, as every call that completes one operation must.
inline void write_status(const Status& status, MPI_Status* out) {
  if (out == MPI_STATUS_IGNORE) return;
  out->MPI_SOURCE = status.source == any_source     ? MPI_ANY_SOURCE
                    : status.source == null_process ? MPI_PROC_NULL
                                                    : status.source;
  out->MPI_TAG = status.tag == any_tag ? MPI_ANY_TAG : status.tag;
  abi::set_status_private(*out, status.bytes, status.cancelled);
}

namespace arg {

// The call's errors are raised on the request's owner from here on.
inline Request& request(Call& call, MPI_Request handle) {
  Request& named = Handles<Request>::get(handle);
  call.raise_on(named.owner());
  return named;
}

// A status to write to, or MPI_STATUS_IGNORE, which is not null in every ABI.
inline MPI_Status* status_or_ignore(MPI_Status* status) {
  return status == MPI_STATUS_IGNORE ? status : not_null(status, "status");
}

// A status that must really be one.
template <class MaybeConstStatus>
MaybeConstStatus& status(MaybeConstStatus* pointer) {
  if (pointer == MPI_STATUS_IGNORE) fail(ErrorClass::arg, "the status is MPI_STATUS_IGNORE");
  return out(pointer, "status");
}

}  // namespace arg

// A Status that reaches the program when it goes out of scope, so also if the operation throws.
class StatusOut : public Status {
 public:
  explicit StatusOut(MPI_Status* out) : out_(arg::status_or_ignore(out)) {}
  StatusOut(const StatusOut&) = delete;
  StatusOut& operator=(const StatusOut&) = delete;
  ~StatusOut() { write_status(*this, out_); }

 private:
  MPI_Status* out_;
};

// That of a blocking receive, which reaches the observers too.
class ReceiveStatusOut : public StatusOut {
 public:
  using StatusOut::StatusOut;
  ~ReceiveStatusOut() {
    if (rarely(observe::is_on)) observe::note_status(*this);
  }
};

}  // namespace tagline
