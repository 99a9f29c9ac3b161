// The start of each active message that ranks send each other in the search for a deadlock. Most
// are also markers: all that their sender sent before has arrived when they do.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "runtime/base/process_id.hpp"

namespace tagline::watch {

struct Marker {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    // For the JobDetector. A Wave follows.
    wave,
    outward,  // The envelopes of the pending sends to the receiver follow. It is answered at once.
    answer,   // To either of those. A Tally and a Survey follow.

    // For the Announcer. A Verdict, the sender's providers and its Survey follow.
    orphaned,

    // For the LocalDetector.
    query,  // It is answered when the receiver is finalizing, however late that is.
    query_to_self,
    // From another job, which may be gone by then. So unless the receiver finalizes, it is denied.
    query_from_remote,
    denial,
    reply,  // A snapshot follows.
  };

  Kind kind;
  // These two are the LocalDetector's.
  std::uint32_t round = 0;
  ProcessId subject = 0;  // The asker's name for the process that it asks. The answer repeats it.
};

// Sends a marker back to the sender of a message. It may be called much later.
using Reply = std::function<void(std::string_view bytes)>;

}  // namespace tagline::watch
