// Takes this process's snapshots. Only the lookout may, just after a poll that found nothing.
#pragma once

#include <set>
#include <vector>

#include "runtime/comm/services.hpp"
#include "runtime/progress/sleepers.hpp"
#include "runtime/watch/snapshot.hpp"

namespace tagline::watch {

class Inspector {
 public:
  struct Sleeping {
    const Wait* wait;
    Needs needs;
  };

  explicit Inspector(Services& services) : services_(services) {}

  std::vector<Sleeping> sleeping() const;
  bool is_finalizing() const { return is_finalizing(sleeping()); }
  bool knows_other_job() const;
  bool is_leaving_other_jobs() const;
  Snapshot look() const;
  // With the parts for a report.
  Snapshot describe() const;

  bool is_stalled = false;
  Meetings meetings;
  std::set<int> library_threads;

 private:
  static bool is_finalizing(const std::vector<Sleeping>& all);
  bool may_be_met_by_other_job(const Need& need) const;
  std::string outside_doubt(const std::vector<Sleeping>& all) const;
  void test_other_threads(const std::vector<Sleeping>& all, Snapshot& snapshot) const;
  std::vector<CollectiveCall> latest_collectives() const;

  Services& services_;
};

}  // namespace tagline::watch
