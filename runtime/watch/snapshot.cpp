#include "runtime/watch/snapshot.hpp"

#include "runtime/base/wire.hpp"

namespace tagline::watch {

auto wire_members(MaybeConst<Snapshot> auto& rank) {
  return std::tie(rank.is_stalled, rank.has_work, rank.is_finalizing, rank.barriers, rank.changes,
                  rank.thread_changes, rank.pending.sends, rank.pending.receives,
                  rank.outside_doubt, rank.thread_doubt, rank.timer_doubt, rank.signal_doubt,
                  rank.catches_only_pythons_interrupt, rank.main_thread_is_busy,
                  rank.depends_on_other_job, rank.latest_news);
}

std::string encode(const Snapshot& snapshot) { return serialize(snapshot); }

Snapshot decode(std::string_view bytes) {
  auto snapshot = take<Snapshot>(bytes);
  if (!bytes.empty()) throw_malformed();
  return snapshot;
}

}  // namespace tagline::watch
