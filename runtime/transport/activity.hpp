// What the transport has under way, for threads that sleep and for the search for deadlocks. That
// search's own active messages count in nothing here.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/process_id.hpp"
#include "runtime/transport/envelope.hpp"

namespace tagline {

class Transfer;

struct PendingSend {
  Envelope envelope;
  std::int64_t to;  // A ProcessId, as wide as the envelope so that there is no padding.
};

struct Pending {
  std::vector<PendingSend> sends;
  std::vector<Pattern> receives;
};

// A send or receive that UCX has not finished. It lies in the room that UCX reserves in each
// request, and is a link of a ring.
struct Posted {
  static constexpr ProcessId no_destination = -1;

  static Posted& in(void* ucx_request) { return *static_cast<Posted*>(ucx_request); }

  void join(Posted& ring, Pattern envelopes, ProcessId to) {
    pattern = envelopes;
    destination = to;
    previous = &ring;
    next = ring.next;
    ring.next = next->previous = this;
  }
  void leave() const {
    previous->next = next;
    next->previous = previous;
  }

  Posted* previous = this;
  Posted* next = this;
  Transfer* transfer = nullptr;  // A send may not have one yet.
  std::uint64_t age = 0;         // Of a receive. A later one has a greater number.
  Pattern pattern{};
  ProcessId destination = no_destination;
};

struct Activity {
  Pending pending() const {
    Pending all;
    for (const Posted* one = posted.next; one != &posted; one = one->next) {
      if (one->destination == Posted::no_destination) {
        all.receives.push_back(one->pattern);
      } else {
        all.sends.push_back({one->pattern.envelope, one->destination});
      }
    }
    return all;
  }

  // Grows when something is started that a sleeper who armed earlier might miss.
  std::uint64_t starts = 0;
  // Grows when a pending transfer ends, and when an active message is sent or handled.
  std::uint64_t changes = 0;
  std::int64_t unfinished_sends = 0;
  Posted posted;
};

}  // namespace tagline
