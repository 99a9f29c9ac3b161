#include "runtime/transport/roll_call.hpp"

#include <cstring>

#include "runtime/base/error.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/transport/shortage.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/transport/ucx.hpp"

namespace tagline {

std::int64_t RollCall::period() {
  return strverscmp(ucx.ucp_get_version_string(), "1.19") < 0 ? 1 << 28 : INT64_MAX;
}

RollCall::RollCall(Transport& transport) : transport_(transport) {
  transport.listen(Topic::roll_call, this);
}

// UCX does not say who has connected to this process, so all on its host are called.
void RollCall::call_neighbours() {
  const Directory& directory = transport_.directory();
  const int host = directory.host_of(directory.job().rank);
  const ExpectedFailures quietly;
  for (ProcessId process = 0; process < transport_.known_processes(); ++process) {
    if (directory.host_of(process) != host || directory.is_known_to_have_exited(process)) continue;
    try {
      transport_.tell(process, Topic::roll_call, "");
    } catch (const Error&) {
      continue;  // It has gone, or has not started MPI, so it is no sender.
    }
  }
}

// The answer need only take a place in the ring.
void RollCall::heard(Note& note) { transport_.tell(note.sender, Topic::wake_up, ""); }

}  // namespace tagline
