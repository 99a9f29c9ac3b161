// What a communicator keeps for its collectives once it has shown that it is used: its hosts, and
// the segment of this one. It also decides, alike on all ranks, whether a call may use the segment.
#pragma once

#include "runtime/coll/segment.hpp"
#include "runtime/comm/hosts.hpp"
#include "runtime/progress/operation_queue.hpp"

namespace tagline::coll {

class State final : public Object {
 public:
  // Null while the communicator is new.
  static State* of(const Exchange& x) {
    State* kept = place_for(x).get();
    return kept ? kept : make_if_used(x);
  }
  explicit State(const Comm& comm);

  // Null for one host.
  const Hosts* hosts() const { return hosts_.get(); }

  // The ranks must come to the segment in one order. They need not start persistent calls in one
  // order, and a nonblocking call reaches any later collective within it at no fixed time.
  bool admits(const Exchange& x, Kind kind) const {
    return x.sequence() >= warm_up_ &&
           (x.is_blocking() || (x.lifetime() != Lifetime::persistent && x.kind() == kind));
  }

  // The segment of a one-host communicator, if a blocking call could use it at once.
  static Segment* idle_segment(const Comm& comm) {
    const auto* state = comm.collective_state.get();
    const bool is_idle = state && !comm.damage() && !state->hosts_ && state->queue_.is_empty() &&
                         comm.collective_sequence >= state->warm_up_;
    return is_idle ? state->segment_.get() : nullptr;
  }

  // Runs algorithm(x, segment, arguments...) after the calls that came before. The segment is null
  // if there is none.
  Task in_order(Exchange& x, const auto& algorithm, const auto&... arguments) {
    const bool is_free = x.is_blocking() && queue_.is_empty();
    if (is_settled_ && (is_free || !segment_)) return algorithm(x, segment_.get(), arguments...);
    return enqueue(x, algorithm, arguments...);
  }

 private:
  // Nonblocking collectives have an order, and so a segment, of their own.
  static Ref<State>& place_for(const Exchange& x) {
    return x.lifetime() == Lifetime::nonblocking ? x.comm().nonblocking_state
                                                 : x.comm().collective_state;
  }
  static State* make_if_used(const Exchange& x);
  Task settle(Exchange& x);

  Task enqueue(Exchange& x, auto algorithm, auto... arguments) {
    OperationQueue::Place place(x);
    place.join(queue_);
    x.wait_on(&place);
    co_await place;
    x.wait_on(nullptr);
    if (!is_settled_) co_await settle(x);
    co_await algorithm(x, segment_.get(), arguments...);
  }

  Ref<const Hosts> hosts_;
  Ref<Segment> segment_;
  std::int64_t warm_up_;
  bool is_settled_ = false;  // Whether there will be a segment.
  OperationQueue queue_;
};

}  // namespace tagline::coll
