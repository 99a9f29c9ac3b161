#include "runtime/coll/operation.hpp"

namespace tagline::coll {

Operation::Operation(Comm& comm, Kind kind, Lifetime lifetime, int root, ErrorTarget* owner)
    : Request(owner ? owner : &comm), comm_(&comm), exchange_(comm, kind, lifetime, root) {
  exchange_.detach();
}

void Operation::begin() {
  failure_ = nullptr;
  task_ = make_task(exchange_);
  task_.start(this);
}

void Operation::task_ended() noexcept {
  try {
    const Task ended = std::move(task_);
    ended.rethrow_failure();
    exchange_.rethrow_failure();
  } catch (...) {
    failure_ = std::current_exception();
  }
  complete();
}

void Operation::collect(Status& /*status*/) {
  if (failure_) std::rethrow_exception(failure_);
}

// Section 6.12 makes it erroneous.
void Operation::cancel() {
  fail(ErrorClass::request, "a collective operation cannot be cancelled");
}

}  // namespace tagline::coll
