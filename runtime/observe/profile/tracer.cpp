#include "runtime/observe/profile/tracer.hpp"

namespace tagline::observe {

template <class Event>
Event* Tracer::add_event(const Event& event) {
  static_assert(sizeof(report::EntryHead) + sizeof event <= bytes_of_event);
  Event* added = is_on() ? file_.add(event) : nullptr;
  events_left_ = added ? events_left_ - 1 : 0;
  if (!is_on()) file_.header().trace_is_full = 1;
  return added;
}

report::Slice* Tracer::add_slice(const report::Tally& tally, int thread, Nanoseconds now) {
  return add_event(report::Slice{file_.offset_of(&tally), now, 0, 0, thread, 1});
}

void Tracer::add_message(const report::Slice* slice, const report::Peer& peer, Envelope envelope,
                         std::int64_t posted) {
  // A program may give each message a new tag. Those beyond this many get no arrows.
  constexpr std::size_t most_counts = 1 << 17;
  const std::tuple key(&peer, envelope.bits, posted == 0);
  if (message_counts_.size() >= most_counts && !message_counts_.contains(key)) return;
  const std::int64_t number = message_counts_[key]++;
  if (!slice) return;
  add_event(report::ArrowEnd{file_.offset_of(slice), file_.offset_of(&peer), envelope.bits, number,
                             posted});
}

}  // namespace tagline::observe
