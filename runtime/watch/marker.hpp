// The active messages that ranks send each other in the search for a deadlock. Each is also a
// marker: all that its sender sent before has arrived when it does.
#pragma once

#include <cstdint>

#include "runtime/base/process_id.hpp"

namespace tagline::watch {

struct Marker {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    outward,                         // For mpiexec's question. It is returned at once.
    returned,
    query,  // It is answered when the receiver is finalizing, however late that is.
    query_to_self,
    // From another job, which may be gone by then. So unless the receiver finalizes, it is denied.
    query_from_remote,
    denial,
    reply,  // A snapshot follows.
  };

  Kind kind;
  std::uint32_t round;
  ProcessId subject;  // The asker's name for the process that it asks, which the answer repeats.
};

}  // namespace tagline::watch
