#include "launcher/deadlock/snapshot_collector.hpp"

#include <algorithm>

#include "runtime/base/assert.hpp"
#include "runtime/base/wire.hpp"

namespace tagline::launcher {
namespace {

using watch::Notice;

// Silence is counted in ticks, so that time for which mpiexec was stopped does not count.
constexpr Duration tick(50);
constexpr int ticks_for_any_rank = 5;
constexpr int ticks_for_stalled_rank = 20;

constexpr std::uint64_t longest_answer = 1 << 30;

}  // namespace

SnapshotCollector::SnapshotCollector(Io& io, int size, Listener listener)
    : io_(io), listener_(std::move(listener)), presence_(size), unread_(size) {}

// A program may write to the socket by mistake. Nothing is proved of that rank from then on.
void SnapshotCollector::received(int rank, std::string_view bytes) {
  if (garbled_.contains(rank) || presence_[rank] == Presence::gone) return;
  std::string& unread = unread_[rank].append(bytes);
  try {
    while (unread.size() >= sizeof(Notice)) {
      std::string_view rest = unread;
      const auto notice = take<Notice>(rest);
      if (notice.kind > Notice::Kind::answer || notice.length > longest_answer) throw_malformed();
      if (rest.size() < notice.length) return;
      take_notice(rank, notice, rest.substr(0, notice.length));
      unread.erase(0, sizeof notice + notice.length);
    }
  } catch (const Error&) {
    garbled_.insert(rank);
    stalled_.erase(rank);
  }
}

void SnapshotCollector::take_notice(int rank, const Notice& notice, std::string_view payload) {
  if (notice.kind == Notice::Kind::answer) {
    return take_answer(rank, notice.number, watch::decode(payload));
  }
  if (notice.kind == Notice::Kind::hello) {
    presence_[rank] = Presence::started;
    stalled_.erase(rank);  // A script may run one MPI program after another.
  } else if (notice.kind == Notice::Kind::stalled) {
    stalled_.insert(rank);
  }
  listener_(rank, notice);
}

void SnapshotCollector::take_answer(int rank, RoundNumber number, watch::Snapshot snapshot) {
  if (!snapshot.is_stalled) stalled_.erase(rank);
  const auto found = rounds_.find(number);
  if (found == rounds_.end() || found->second.missing.erase(rank) == 0) return;
  Round& round = found->second;
  round.answers[rank] = std::move(snapshot);
  round.silent_ticks = 0;
  if (round.missing.empty()) end_round(number);
}

void SnapshotCollector::set_gone(int rank) {
  TAGLINE_ASSERT(presence_[rank] != Presence::gone);
  presence_[rank] = Presence::gone;
  ++gone_count_;
  stalled_.erase(rank);
  std::vector<RoundNumber> complete;
  for (auto& [number, round] : rounds_) {
    if (round.missing.erase(rank) > 0 && round.missing.empty()) complete.push_back(number);
  }
  for (const RoundNumber number : complete) end_round(number);
}

std::set<int> SnapshotCollector::ranks_that_are(Presence presence) const {
  std::set<int> ranks;
  for (int rank = 0; rank < std::ssize(presence_); ++rank) {
    if (presence_[rank] == presence) ranks.insert(rank);
  }
  return ranks;
}

bool SnapshotCollector::have_all_stalled() const {
  TAGLINE_ASSERT(stalled_.size() + gone_count_ <= presence_.size());
  return !stalled_.empty() && stalled_.size() + gone_count_ == presence_.size();
}

void SnapshotCollector::tell(int rank, watch::Question question) {
  io_.ask(rank, bytes_of(question));
}

SnapshotCollector::RoundNumber SnapshotCollector::ask(watch::Question::Kind kind,
                                                      std::set<int> ranks, Continuation then) {
  const RoundNumber number = ++last_round_;
  std::erase_if(ranks, [&](int rank) { return presence_[rank] == Presence::gone; });
  for (const int rank : ranks) tell(rank, {kind, number});
  if (ranks.empty()) io_.after(Duration(0), [this, number] { end_round(number); });
  rounds_[number] = {std::move(ranks), std::move(then)};
  return number;
}

void SnapshotCollector::limit(RoundNumber number, std::function<bool()> may_give_up) {
  io_.after(tick, [this, number, may_give_up = std::move(may_give_up)] {
    const auto found = rounds_.find(number);
    if (found == rounds_.end()) return;
    Round& round = found->second;
    const bool should_answer =
        std::ranges::any_of(round.missing, [&](int rank) { return stalled_.contains(rank); });
    round.silent_ticks = may_give_up() ? round.silent_ticks + 1 : 0;
    if (round.silent_ticks < (should_answer ? ticks_for_stalled_rank : ticks_for_any_rank)) {
      return limit(number, may_give_up);
    }
    end_round(number);
  });
}

void SnapshotCollector::end_round(RoundNumber number) {
  if (auto round = rounds_.extract(number)) round.mapped().then(std::move(round.mapped().answers));
}

}  // namespace tagline::launcher
