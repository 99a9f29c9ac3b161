// The messages of one collective call. An algorithm posts a round of them, and awaits its end.
#pragma once

#include <exception>

#include "runtime/comm/comm.hpp"

namespace tagline::coll {

// Part of the tag, so that ranks in different collectives never complete each other's.
enum class Kind : std::uint8_t {
  barrier,
  broadcast,
  allreduce,
  allgather,
  duplicate,
};

enum class Lifetime : std::uint8_t { once, persistent };

inline Buffer nothing() { return byte_buffer(nullptr, 0); }

class Exchange final : public Awaited {
 public:
  // Takes the communicator's next turn, so it must be made in the call itself and not in a task.
  Exchange(Comm& comm, Kind kind, Lifetime lifetime = Lifetime::once);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  Comm& comm() const { return comm_; }
  int rank() const { return comm_.rank(); }
  int size() const { return comm_.size(); }
  // Ranks around the ring, for steps from 0 to size().
  int ahead(int steps) const {
    return steps < size() - rank() ? rank() + steps : rank() - (size() - steps);
  }
  int behind(int steps) const { return ahead(size() - steps); }

  // Messages between two ranks match in the order in which they are posted.
  void send(const Buffer& data, int peer);
  void receive(const Buffer& room, int peer);

  // `co_await x.finished()` goes on when all that was posted is complete.
  auto finished() {
    struct Awaiter {
      bool await_ready() const { return x.unfinished_ == 0; }
      void await_suspend(std::coroutine_handle<> task) const { x.waiter_.task = task; }
      void await_resume() const { x.end_round(); }
      Exchange& x;
    };
    return Awaiter{*this};
  }

  // A failed message does not stop the algorithm, since the other ranks would then hang. The first
  // failure is thrown here, once the algorithm has ended.
  void rethrow_failure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  // The blocking form of an algorithm.
  void run(Task algorithm) {
    comm_.progress().run(*this, std::move(algorithm));
    rethrow_failure();
  }

  void describe(Needs& needs) const override;

 private:
  class Part;
  template <class Start>
  void post(int peer, Start start);
  void end_round();

  Comm& comm_;
  int tag_;
  int unfinished_ = 0;
  Part* parts_ = nullptr;
  Resumption waiter_;
  std::exception_ptr failure_;
};

}  // namespace tagline::coll
