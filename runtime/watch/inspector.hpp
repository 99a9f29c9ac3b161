// Takes this process's snapshots. Only the thread that sleeps on the descriptors may, just after a
// poll that found nothing.
#pragma once

#include <set>
#include <vector>

#include "runtime/comm/services.hpp"
#include "runtime/progress/sleepers.hpp"
#include "runtime/watch/rank_state.hpp"

namespace tagline::watch {

class Inspector final : public RankState {
 public:
  explicit Inspector(Services& services) : services_(services) {}

  std::vector<BlockedCall> blocked_calls() const override;
  bool is_finalizing() const override { return is_finalizing(blocked_calls()); }
  bool is_leaving_other_jobs() const override;
  Snapshot snapshot() const override;
  Survey describe() const override;
  // For a thread whose test has just found nothing.
  Survey describe_polling() const;
  std::vector<ProcessId> connected_ranks() const override;

  bool is_stalled = false;
  FinalizeBarriers barriers;
  std::set<int> library_threads;

 private:
  static bool is_finalizing(const std::vector<BlockedCall>& all);
  bool may_be_met_by_other_job(const Need& need) const;
  std::string outside_doubt(const std::vector<BlockedCall>& all) const;
  void test_other_threads(const std::vector<BlockedCall>& all, Snapshot& snapshot) const;
  Survey survey_of(Description description) const;

  Services& services_;
};

}  // namespace tagline::watch
