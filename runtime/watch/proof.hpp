// The reasoning behind a verdict of deadlock. It does no I/O.
//
// Each rank gives two snapshots. In between, a marker has crossed every endpoint among them both
// ways. Suppose that no rank changed between its snapshots. Then whatever was sent had been sent
// before the markers, so it has arrived, and it completed nothing. Only the data and
// acknowledgement of a matched send can follow a marker, and then a pending send fits a pending
// receive.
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

// Whether one round of snapshots already shows that something is under way among these ranks.
bool shows_movement(const Snapshots& ranks);

// The ranks are all that are left of the job.
Verdict judge_job(const Snapshots& before, const Snapshots& after);

// A wait that can be ended only by ranks that are finalizing, or by the rank's own threads.
struct OrphanedWait {
  std::set<ProcessId> providers;
  bool needs_thread_test = false;
};

std::optional<OrphanedWait> find_orphaned_wait(const Needs& needs,
                                               const std::set<ProcessId>& finalizing,
                                               ProcessId self);

// The ranks are `self` and those that it waits for.
Verdict judge_orphaned_wait(const Snapshots& before, const Snapshots& after, ProcessId self,
                            bool needs_thread_test);

}  // namespace tagline::watch
