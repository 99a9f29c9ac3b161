// The reasoning behind a verdict of deadlock. It does no I/O.
//
// Each rank is looked at twice. In between, a marker has crossed every endpoint among them both
// ways. Suppose that no rank changed between its looks. Then whatever was sent had been sent before
// the markers, so it has arrived, and it completed nothing. Only the data and acknowledgement of a
// matched send can follow a marker, and then a pending send fits a pending receive.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "runtime/progress/awaited.hpp"
#include "runtime/watch/snapshot.hpp"

namespace tagline::watch {

using Snapshots = std::map<ProcessId, Snapshot>;

enum class Verdict : std::uint8_t {
  moving,    // Something is under way, or may be.
  doubtful,  // Nothing is, but a thread, a timer or the outside might change that.
  stuck,
};

// Whether one look already shows that something is under way among these ranks.
bool shows_movement(const Snapshots& ranks);

// The ranks are all that are left of the job.
Verdict judge_job(const Snapshots& before, const Snapshots& after);

// That a wait can be ended only by ranks that are finalizing, or by the rank's own threads.
struct Abandonment {
  std::set<ProcessId> by;
  bool needs_thread_test = false;
};

std::optional<Abandonment> find_abandonment(const Needs& needs,
                                            const std::set<ProcessId>& finalizing, ProcessId self);

// The ranks are `self` and those that abandoned it.
Verdict judge_abandoned(const Snapshots& before, const Snapshots& after, ProcessId self,
                        bool needs_thread_test);

}  // namespace tagline::watch
