// The course that every collective in a segment takes. A plan says what a rank writes and reads in
// each step. A rank writes one step ahead of its reading, so that all ranks copy at the same time.
#pragma once

#include "runtime/coll/segment.hpp"

namespace tagline::coll {

// What all plans have. Each adds write(call, step) and read(call, step).
struct Plan {
  // Steps for `total` bytes or elements, `each` at a time.
  static std::int64_t steps_for(std::int64_t total, std::int64_t each) {
    return total <= each ? (total > 0 ? 1 : 0) : (total + each - 1) / each;
  }
  // Local work, done while the announcements travel.
  void meanwhile() const {}

  std::int64_t length = 0;  // What the ranks must agree on.
  std::int64_t bytes = 0;   // The most that a rank writes.
  std::int64_t steps = 0;
  int source = Segment::Call::everyone;
  std::int32_t unit = 0;
  bool writes = true;
};

// The ranks only meet, and compare their lengths.
struct Agreement : Plan {
  Agreement(const Exchange& /*x*/, const Segment& /*segment*/, std::int64_t own) { length = own; }
  void write(const Segment::Call& /*call*/, std::int64_t /*step*/) const {}
  void read(const Segment::Call& /*call*/, std::int64_t /*step*/) const {}
};

// A plan with collect(call, step) has a third stage: its read() leaves a result in the segment,
// which the other ranks collect a step later. The plan is made in the task's frame, since
// copying fields that have just been stored would take as long as the rest of a short call.
template <class ConcretePlan, class... Arguments>
Task follow(Exchange& x, Segment& segment, Arguments... arguments) {
  const ConcretePlan plan(x, segment, arguments...);
  constexpr bool collects = requires { &ConcretePlan::collect; };
  Segment::Call call(x, segment, plan.bytes);
  const bool writes = plan.writes && plan.steps > 0 && !x.has_failed();
  if (writes) {
    call.need_area(0);
  } else {
    call.need_cell();
  }
  co_await call.met();
  if (writes) plan.write(call, 0);
  call.announce(plan.length, plan.unit);
  plan.meanwhile();
  call.need_announced(plan.source);
  co_await call.met();
  if (!call.agrees_with(plan.source)) co_return;

  for (std::int64_t step = 0; step <= plan.steps; ++step) {
    if (writes && step + 1 < plan.steps) {
      call.need_area(step + 1);
      co_await call.met();
      plan.write(call, step + 1);
      call.has_written(step + 1);
    }
    if (step < plan.steps && plan.source != Segment::Call::nobody) {
      call.need_written(plan.source, step);
      co_await call.met();
      plan.read(call, step);
      if (collects) call.has_combined(step);
    }
    const std::int64_t finished = collects ? step - 1 : step;
    if constexpr (collects) {
      if (finished < 0) continue;
      call.need_combined(Segment::Call::everyone, finished);
      co_await call.met();
      plan.collect(call, finished);
    }
    if (finished + 1 < plan.steps) call.has_read(finished);
  }
}

}  // namespace tagline::coll
