#include "runtime/watch/proof.hpp"

#include <algorithm>

namespace tagline::watch {
namespace {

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

bool is_at_rest(const Snapshot& before, const Snapshot& after) {
  const auto rests = [](const Snapshot& rank) { return rank.is_stalled && !rank.has_work; };
  // Another thread may start a transfer without any other trace.
  return rests(before) && rests(after) && before.changes == after.changes &&
         before.latest_news == after.latest_news &&
         before.pending.sends.size() == after.pending.sends.size() &&
         before.pending.receives.size() == after.pending.receives.size();
}

// The last rank has come, and only the launcher's word of it is missing.
bool is_barrier_complete(FinalizeBarriers fewest) { return fewest.ended < fewest.begun; }

bool is_at_rest(const Snapshots& before, const Snapshots& after) {
  const auto is_same = [](const auto& first, const auto& second) {
    return first.first == second.first && is_at_rest(first.second, second.second);
  };
  return std::ranges::equal(before, after, is_same) && !has_matched_send(before) &&
         !has_matched_send(after);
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

Receives::Receives(const std::vector<Pattern>& patterns) {
  for (const auto& [envelope, mask] : patterns) by_mask_[mask].insert(envelope.bits & mask);
}

bool Receives::accept(Envelope envelope) const {
  return std::ranges::any_of(by_mask_, [&](const auto& alike) {
    return alike.second.contains(envelope.bits & alike.first);
  });
}

Tally Tally::of(const Snapshot& before, const Snapshot& after) {
  Tally tally{.shows_movement = !is_at_rest(before, after),
              .ranks = 1,
              .finalizing = after.is_finalizing ? 1 : 0,
              .fewest_barriers = after.barriers,
              .latest_news = after.latest_news};
  const bool depends_on_other_job = before.depends_on_other_job || after.depends_on_other_job;
  // Disconnecting from another job frees a rank only to wait for the rest of this one.
  if (before.is_finalizing && after.is_finalizing) {
    tally.parts_from_other_job = depends_on_other_job;
    return tally;
  }
  tally.shows_movement |=
      depends_on_other_job || before.main_thread_is_busy || after.main_thread_is_busy;
  tally.has_doubt = !before.outside_doubt.empty() || !after.outside_doubt.empty() ||
                    has_timer(before, after) || !passes_thread_test(before, after, true);
  tally.catches_pythons_interrupt = !passes_thread_test(before, after, false);
  return tally;
}

void Tally::add(const Tally& more) {
  shows_movement |=
      more.shows_movement || (ranks > 0 && more.ranks > 0 && latest_news != more.latest_news);
  latest_news = std::max(latest_news, more.latest_news);
  has_doubt |= more.has_doubt;
  catches_pythons_interrupt |= more.catches_pythons_interrupt;
  parts_from_other_job |= more.parts_from_other_job;
  ranks += more.ranks;
  finalizing += more.finalizing;
  fewest_barriers = {std::min(fewest_barriers.begun, more.fewest_barriers.begun),
                     std::min(fewest_barriers.ended, more.fewest_barriers.ended)};
}

Verdict Tally::verdict() const {
  if (ranks == 0 || shows_movement || is_barrier_complete(fewest_barriers) ||
      (parts_from_other_job && finalizing == ranks)) {
    return Verdict::moving;
  }
  return has_doubt || (catches_pythons_interrupt && finalizing == 0) ? Verdict::doubtful
                                                                     : Verdict::stuck;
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
    if ((rank != self && !is_finalizing) || second.latest_news > after.at(self).latest_news)
      return Verdict::moving;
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
