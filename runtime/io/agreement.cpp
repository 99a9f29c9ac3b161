#include "runtime/io/agreement.hpp"

#include "runtime/coll/collectives.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::io {

void Failure::attempt(FunctionRef<void()> step) {
  if (error_) return;
  try {
    step();
  } catch (...) {
    error_ = current_error();
  }
}

void Failure::rethrow() const {
  if (error_) throw Error(*error_);
}

Task Failure::share(coll::Exchange& x, std::int64_t value, const char* what) {
  const Datatype& number = predefined_type(Predefined::int64);
  std::int64_t least[] = {error_ ? x.rank() : x.size(), value, ~value};
  const Buffer numbers{least, std::ssize(least), &number};
  const Reducer minimum(predefined_op(PredefinedOp::minimum), number);
  co_await coll::allreduce(x, numbers, numbers, minimum);
  const int culprit = static_cast<int>(least[0]);
  if (culprit == x.size()) {
    if (least[1] != ~least[2]) error_.emplace(ErrorClass::not_same, text("ranks differ in ", what));
    co_return;
  }
  std::string message = error_ ? error_->what() : "";
  struct {
    std::int64_t error_class;
    std::int64_t length;
  } head{static_cast<int>(error_ ? error_->error_class() : ErrorClass::io), std::ssize(message)};
  co_await coll::broadcast(x, record_buffer(head), culprit);
  message.resize(head.length);
  co_await coll::broadcast(x, byte_buffer(message.data(), head.length), culprit);
  if (!error_)
    error_.emplace(static_cast<ErrorClass>(head.error_class),
                   text("on rank ", culprit, ": ", message));
}

void together(Comm& comm, const char* what, FunctionRef<std::int64_t()> step) {
  Failure failure;
  std::int64_t value = 0;
  failure.attempt([&] { value = step(); });
  coll::Exchange x(comm, coll::Kind::file);
  x.run(failure.share(x, value, what));
  failure.rethrow();
}

void together(Comm& comm, FunctionRef<void()> step) {
  together(comm, "", [&] {
    step();
    return 0;
  });
}

void take_from_first_rank(Comm& comm, void* data, std::int64_t bytes) {
  coll::Exchange x(comm, coll::Kind::file);
  x.run(coll::broadcast(x, byte_buffer(data, bytes), 0));
}

}  // namespace tagline::io
