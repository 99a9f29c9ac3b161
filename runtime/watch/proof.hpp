// The reasoning behind a verdict of deadlock. It does no I/O.
//
// Each rank gives two snapshots. In between, a marker has crossed every endpoint among them both
// ways. Suppose that no rank changed between its snapshots. Then whatever was sent had been sent
// before the markers, so it has arrived, and it completed nothing. Only the data and
// acknowledgement of a matched send can follow a marker, and then a pending send fits a pending
// receive.
#pragma once

#include <climits>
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

// A rank's receives, kept so that many sends can be checked against many of them.
class Receives {
 public:
  explicit Receives(const std::vector<Pattern>& patterns);
  bool accept(Envelope envelope) const;

 private:
  std::map<std::uint64_t, std::set<std::uint64_t>> by_mask_;
};

// What the verdict on a job needs to know of any number of its ranks, so that it can be added up
// along a tree. Whether a send fits another rank's receive has to be found out besides.
struct Tally {
  // Of one rank.
  static Tally of(const Snapshot& before, const Snapshot& after);
  void add(const Tally& more);
  // The ranks are all that are left of the job.
  Verdict verdict() const;

  bool shows_movement = false;
  bool has_doubt = false;
  bool catches_pythons_interrupt = false;  // A doubt, unless some rank finalizes.
  bool parts_from_other_job = false;       // Movement, if all ranks finalize.
  int ranks = 0;
  int finalizing = 0;
  FinalizeBarriers fewest_barriers{INT_MAX, INT_MAX};
  std::uint32_t latest_news = 0;
};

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
