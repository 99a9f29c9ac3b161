#include "runtime/watch/proof.hpp"

#include <algorithm>
#include <climits>

namespace tagline::watch {
namespace {

// A rank's receives, kept so that many sends can be checked against many of them.
class Receives {
 public:
  explicit Receives(const std::vector<Pattern>& patterns) {
    for (const auto& [envelope, mask] : patterns) by_mask_[mask].insert(envelope.bits & mask);
  }

  bool accept(Envelope envelope) const {
    return std::ranges::any_of(by_mask_, [&](const auto& alike) {
      return alike.second.contains(envelope.bits & alike.first);
    });
  }

 private:
  std::map<std::uint64_t, std::set<std::uint64_t>> by_mask_;
};

template <class Predicate>
bool any_rank(const Snapshots& ranks, Predicate holds) {
  return std::ranges::any_of(ranks, [&](const auto& rank) { return holds(rank.second); });
}

bool has_matched_send(const Snapshots& ranks) {
  std::map<std::int64_t, Receives> receives;
  for (const auto& [rank, snapshot] : ranks) receives.emplace(rank, snapshot.pending.receives);
  return any_rank(ranks, [&](const Snapshot& sender) {
    return std::ranges::any_of(sender.pending.sends, [&](const PendingSend& send) {
      return receives.contains(send.to) && receives.at(send.to).accept(send.envelope);
    });
  });
}

// The last rank has come, and only the launcher's word of it is missing.
bool is_barrier_complete(const Snapshots& ranks) {
  int begun_by_all = INT_MAX;
  for (const auto& [rank, snapshot] : ranks) {
    begun_by_all = std::min(begun_by_all, snapshot.barriers.begun);
  }
  return any_rank(ranks, [&](const Snapshot& rank) { return rank.barriers.ended < begun_by_all; });
}

bool is_at_rest(const Snapshots& before, const Snapshots& after) {
  const auto is_same = [](const auto& first, const auto& second) {
    return first.first == second.first && first.second.changes == second.second.changes;
  };
  return std::ranges::equal(before, after, is_same) && !shows_movement(before) &&
         !shows_movement(after);
}

// Every Python program catches SIGINT. That must not keep a job alive in which a rank has died of
// an exception, and waits at its exit for the others.
bool may_be_woken(const Snapshot& rank, bool some_rank_finalizes) {
  return !rank.signal_doubt.empty() &&
         !(rank.catches_only_pythons_interrupt && some_rank_finalizes);
}

bool passes_thread_test(const Snapshot& before, const Snapshot& after, bool some_rank_finalizes) {
  return !may_be_woken(before, some_rank_finalizes) && !may_be_woken(after, some_rank_finalizes) &&
         before.thread_doubt.empty() && after.thread_doubt.empty() &&
         before.thread_changes == after.thread_changes;
}

// A timer that ran out between the snapshots may have had its signal handled since.
bool has_timer(const Snapshot& before, const Snapshot& after) {
  return !before.timer_doubt.empty() || !after.timer_doubt.empty();
}

std::optional<OrphanedWait> orphaned_need(const Need& need, const std::set<ProcessId>& finalizing,
                                          ProcessId self) {
  if (!need.fails_with_providers() || need.providers.empty()) return std::nullopt;
  OrphanedWait found{.needs_thread_test = need.is_cancellable};
  for (const ProcessId provider : need.providers) {
    if (provider != self && !finalizing.contains(provider)) return std::nullopt;
    found.providers.insert(provider);
  }
  found.needs_thread_test |= found.providers.contains(self);
  return found;
}

}  // namespace

bool shows_movement(const Snapshots& ranks) {
  return any_rank(ranks, [](const Snapshot& rank) { return !rank.is_stalled || rank.has_work; }) ||
         is_barrier_complete(ranks) || has_matched_send(ranks);
}

Verdict judge_job(const Snapshots& before, const Snapshots& after) {
  if (after.empty() || !is_at_rest(before, after)) return Verdict::moving;
  const auto finalizing =
      std::ranges::count_if(after, [](const auto& rank) { return rank.second.is_finalizing; });
  Verdict verdict = Verdict::stuck;
  for (const auto& [rank, second] : after) {
    const Snapshot& first = before.at(rank);
    // Disconnecting from another job frees a rank only to wait for the rest of this one.
    const bool is_finalizing = first.is_finalizing && second.is_finalizing;
    if (is_finalizing && finalizing < std::ssize(after)) continue;
    if (first.depends_on_other_job || second.depends_on_other_job) return Verdict::moving;
    if (is_finalizing) continue;
    if (first.main_thread_is_busy || second.main_thread_is_busy) return Verdict::moving;
    if (!first.outside_doubt.empty() || !second.outside_doubt.empty() || has_timer(first, second) ||
        !passes_thread_test(first, second, finalizing > 0)) {
      verdict = Verdict::doubtful;
    }
  }
  return verdict;
}

std::optional<OrphanedWait> find_orphaned_wait(const Needs& needs,
                                               const std::set<ProcessId>& finalizing,
                                               ProcessId self) {
  std::optional<OrphanedWait> found;
  for (const Need& need : needs.items) {
    auto one = orphaned_need(need, finalizing, self);
    if (!one && needs.one_suffices) return std::nullopt;
    if (!one) continue;
    if (found && needs.one_suffices) {
      found->providers.merge(one->providers);
      found->needs_thread_test |= one->needs_thread_test;
    } else if (!found || (found->needs_thread_test && !one->needs_thread_test)) {
      found = std::move(one);
    }
  }
  return found;
}

Verdict judge_orphaned_wait(const Snapshots& before, const Snapshots& after, ProcessId self,
                            bool needs_thread_test) {
  if (!is_at_rest(before, after)) return Verdict::moving;
  for (const auto& [rank, second] : after) {
    const bool is_finalizing = before.at(rank).is_finalizing && second.is_finalizing;
    if (rank != self && !is_finalizing) return Verdict::moving;
  }
  const Snapshot& first = before.at(self);
  const Snapshot& second = after.at(self);
  // Once this rank has entered the finalize barrier too, the others may leave it and open sessions.
  if (second.barriers.begun > 0) return Verdict::moving;
  if (first.main_thread_is_busy || second.main_thread_is_busy) return Verdict::moving;
  const bool has_doubt =
      has_timer(first, second) ||
      (needs_thread_test && !passes_thread_test(first, second, after.size() > 1));
  return has_doubt ? Verdict::doubtful : Verdict::stuck;
}

}  // namespace tagline::watch
