// Adds the calls and messages of a timeline to a rank's record, up to a limit.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "runtime/observe/profile/record_file.hpp"
#include "runtime/transport/envelope.hpp"

namespace tagline::observe {

class Tracer {
 public:
  static constexpr std::size_t bytes_of_event = sizeof(report::EntryHead) + sizeof(report::Slice);

  // A call is an event, and so is either end of a message. With none, it is off.
  Tracer(RecordFile& file, std::int64_t events) : file_(file), events_left_(events) {}

  bool is_on() const { return events_left_ > 0; }

  // Null if there is no room.
  report::Slice* add_slice(const report::Tally& tally, int thread, Nanoseconds now);
  // Messages must be counted even if they have no slice, as during a pause. `posted` is zero for a
  // send.
  void add_message(const report::Slice* slice, const report::Peer& peer, Envelope envelope,
                   std::int64_t posted);

 private:
  template <class Event>
  Event* add_event(const Event& event);

  RecordFile& file_;
  std::int64_t events_left_;
  std::map<std::tuple<const report::Peer*, std::uint64_t, bool>, std::int64_t> message_counts_;
};

}  // namespace tagline::observe
