#include "runtime/coll/operation.hpp"

#include "runtime/coll/sequence.hpp"

namespace tagline::coll {

namespace {

Comm& with_free_sequence(Comm& comm, Lifetime lifetime) {
  if (lifetime == Lifetime::persistent) PersistentSequence::of(comm).skip_taken(comm);
  return comm;
}

}  // namespace

Operation::Operation(Comm& comm, Kind kind, Lifetime lifetime, int root, ErrorTarget* owner)
    : Request(owner ? owner : &comm),
      comm_(&comm),
      exchange_(with_free_sequence(comm, lifetime), kind, lifetime, root),
      place_(exchange_) {
  exchange_.detach();
  if (lifetime == Lifetime::persistent) PersistentSequence::of(comm).hold(exchange_.sequence());
}

Operation::~Operation() {
  if (exchange_.lifetime() == Lifetime::persistent)
    PersistentSequence::of(*comm_).give_back(exchange_.sequence());
}

void Operation::begin() {
  failure_ = nullptr;
  if (exchange_.lifetime() != Lifetime::persistent) place_.join(queue_for(exchange_));
  task_ = place_.is_waiting() ? run_in_turn() : make_task(exchange_);
  task_.start(this);
}

Task Operation::run_in_turn() {
  co_await place_;
  co_await make_task(exchange_);
}

void Operation::describe(Needs& needs) const {
  place_.describe(needs);
  exchange_.describe(needs);
}

void Operation::task_ended() noexcept {
  try {
    const Task ended = std::move(task_);
    ended.rethrow_failure();
    exchange_.rethrow_failure();
  } catch (...) {
    failure_ = std::current_exception();
  }
  place_.leave();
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
