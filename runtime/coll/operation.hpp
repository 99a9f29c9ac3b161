// The request of a nonblocking or persistent collective: an Exchange, and a Task that works on it.
#pragma once

#include <array>
#include <optional>

#include "runtime/coll/exchange.hpp"
#include "runtime/progress/operation_queue.hpp"

namespace tagline::coll {

// What a task uses but does not own, such as datatypes and an operation.
using Keepsakes = std::array<Ref<const Object>, 2>;

// Buffers that stand in for the program's own while an operation runs.
class Staging : public Object {
 public:
  virtual void copy_in() noexcept = 0;
  virtual void copy_out() noexcept = 0;
};

class Operation : public Request, private TaskObserver {
 public:
  ~Operation() override;

  // Throws what the task threw, or else the exchange's failure.
  void collect(Status& status) override;
  void describe(Needs& needs) const override;
  void cancel() override;

  const Exchange& exchange() const { return exchange_; }

  Keepsakes keepsakes;
  Ref<Staging> staging;  // Mostly null.

 protected:
  // Takes the communicator's next sequence number. Errors are raised on `owner`, or else on it.
  Operation(Comm& comm, Kind kind, Lifetime lifetime = Lifetime::once, int root = no_root,
            ErrorTarget* owner = nullptr);

  // Called by each start(). An unfinished task must not refer to members of the derived class from
  // its destructors.
  virtual Task make_task(Exchange& x) = 0;

 private:
  void begin() override;
  Task run_in_turn();
  void task_ended() noexcept override;

  Ref<Comm> comm_;
  Exchange exchange_;
  OperationQueue::Place place_;
  Task task_;
  std::exception_ptr failure_;
  std::optional<HelperThread::TasksWithheld> for_user_op_;
};

// An Operation, not yet started, whose task is `algorithm(exchange)`. The request keeps the
// function and what it captured, so it should be a plain lambda that calls a coroutine.
template <class Algorithm>
Ref<Operation> make_operation(Comm& comm, Kind kind, Algorithm algorithm,
                              Lifetime lifetime = Lifetime::once, int root = no_root,
                              ErrorTarget* owner = nullptr) {
  class Made final : public Operation {
   public:
    Made(Comm& on, Kind what, Lifetime span, int origin, ErrorTarget* target, Algorithm function)
        : Operation(on, what, span, origin, target), algorithm_(std::move(function)) {}

   private:
    Task make_task(Exchange& x) override { return algorithm_(x); }

    Algorithm algorithm_;
  };
  return make<Made>(comm, kind, lifetime, root, owner, std::move(algorithm));
}

}  // namespace tagline::coll
