#include "runtime/coll/state.hpp"

#include "runtime/base/settings.hpp"
#include "runtime/coll/two_levels.hpp"

namespace tagline::coll {

State* State::make_if_used(const Exchange& x) {
  Comm& comm = x.comm();
  const std::int64_t warm_up = comm.services().settings.number(Setting::coll_warm_up);
  if (x.lifetime() != Lifetime::persistent && x.sequence() < warm_up) return nullptr;
  const auto state = make<State>(comm);
  place_for(x) = state;
  return state.get();
}

State::State(const Comm& comm)
    : hosts_(Hosts::of(comm).count() > 1 ? &Hosts::of(comm) : nullptr),
      warm_up_(comm.services().settings.number(Setting::coll_warm_up)),
      queue_(comm.progress(), 1) {}

// Each host decides for itself, since only its own ranks meet in its segment.
Task State::settle(Exchange& x) {
  const auto can_share = [&] { return x.size() > 1 && x.size() <= Segment::most_ranks; };
  if (hosts_) {
    const Levels levels = levels_of(x, *hosts_, nullptr);
    const auto team = levels.here(x);
    if (can_share()) co_await Segment::open(x, segment_);
  } else if (can_share()) {
    co_await Segment::open(x, segment_);
  }
  is_settled_ = true;
}

}  // namespace tagline::coll
