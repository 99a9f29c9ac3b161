#include "runtime/coll/operation.hpp"

#include <algorithm>
#include <typeinfo>

#include "runtime/coll/sequence.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline::coll {

namespace {

Comm& with_free_sequence(Comm& comm, Lifetime lifetime) {
  if (lifetime == Lifetime::persistent) PersistentSequence::of(comm).skip_taken(comm);
  return comm;
}

// Nearly all are of the two plain classes, which spares them the search that a cast takes.
bool is_user_op(const Ref<const Object>& keepsake) {
  const Object* object = keepsake.get();
  if (!object || &typeid(*object) == &typeid(Op) || &typeid(*object) == &typeid(Datatype))
    return false;
  const auto* op = dynamic_cast<const Op*>(object);
  return op && !op->is_predefined();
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
  if (std::ranges::any_of(keepsakes, is_user_op)) for_user_op_.emplace();
  if (staging) staging->copy_in();
  if (exchange_.lifetime() != Lifetime::persistent) place_.join(queue_for(exchange_));
  task_ = place_.is_waiting() || exchange_.is_lost() ? run_in_turn() : make_task(exchange_);
  task_.start(this);
}

Task Operation::run_in_turn() {
  co_await place_;
  exchange_.stop_if_lost();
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
  for_user_op_.reset();
  if (staging) staging->copy_out();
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
