#include "launcher/deadlock/detector.hpp"

#include <memory>
#include <utility>

#include "runtime/base/assert.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

using watch::Notice;
using watch::Verdict;
using Ask = watch::Question::Kind;

constexpr const char* all_are_stuck = "no rank can go on";

}  // namespace

Detector::Detector(Owner& owner, int size, OnDeadlock action)
    : owner_(owner),
      action_(action),
      collector_(owner, size, [this](int rank, const Notice& notice) { on_notice(rank, notice); }) {
}

void Detector::on_notice(int rank, const Notice& notice) {
  if (action_ == OnDeadlock::off) return;
  switch (notice.kind) {
    case Notice::Kind::hello:
      pause_ = Duration(watch::pause_milliseconds(notice.number));
      return begin_anew();
    case Notice::Kind::stalled: spread_finalizing(rank, notice.number != 0); return begin_anew();
    case Notice::Kind::deadlocked:
      return conclude([this, rank](const Snapshots& waiting) -> std::string {
        if (waiting.size() == collector_.presence().size() && !watch::shows_movement(waiting)) {
          return all_are_stuck;
        }
        return text("rank ", rank, " can never go on");
      });
    case Notice::Kind::suspicious: return suspect();
    case Notice::Kind::answer: break;
  }
}

void Detector::spread_finalizing(int rank, bool is_finalizing) {
  const watch::Question news{Ask::some_rank_finalizes, 0};
  if (some_rank_finalizes_) return collector_.tell(rank, news);
  if (!is_finalizing) return;
  some_rank_finalizes_ = true;
  for (const int stalled : collector_.stalled()) collector_.tell(stalled, news);
}

void Detector::lose(int rank, std::set<int>& these, const std::set<int>& others) {
  if (!these.insert(rank).second || !others.contains(rank)) return;
  collector_.cancel(round_);
  collector_.set_gone(rank);
  begin_anew();
}

// Something has changed, so an attempt that is under way could only fail.
void Detector::begin_anew() {
  failures_ = doubts_ = 0;
  attempt_later();
}

void Detector::attempt_later() {
  ++attempt_;
  collector_.cancel(round_);
  if (action_ == OnDeadlock::off || has_concluded_ || !collector_.have_all_stalled()) return;
  pause_then(pause_ * watch::pauses_before_attempt(failures_++), [this] {
    ask_all(Ask::snapshot, [this](Snapshots before) { send_markers(std::move(before)); });
  });
}

void Detector::pause_then(Duration delay, std::function<void()> step) {
  owner_.after(delay, [this, attempt = attempt_, step = std::move(step)] {
    if (attempt == attempt_) step();
  });
}

void Detector::ask_all(Ask kind, SnapshotCollector::Continuation step) {
  if (collector_.have_all_stalled())
    round_ = collector_.ask(kind, collector_.stalled(), std::move(step));
}

void Detector::send_markers(Snapshots before) {
  // Markers go only where they can lead to something new.
  const Verdict at_best = watch::judge_job(before, before);
  if (at_best == Verdict::moving || (at_best == Verdict::doubtful && has_suspected_)) {
    return attempt_later();
  }
  for (const int gone : collector_.ranks_that_are(Presence::gone)) {
    for (const int rank : collector_.stalled()) {
      collector_.tell(rank, {Ask::rank_is_gone, static_cast<std::uint32_t>(gone)});
    }
  }
  const auto kept = std::make_shared<const Snapshots>(std::move(before));
  ask_all(Ask::mark, [this, kept](const Snapshots& /*marked*/) {
    pause_then(pause_, [this, kept] {
      ask_all(Ask::snapshot, [this, kept](const Snapshots& after) { judge(*kept, after); });
    });
  });
}

void Detector::judge(const Snapshots& before, const Snapshots& after) {
  TAGLINE_ASSERT(!has_concluded_ &&
                 after.size() + collector_.ranks_that_are(Presence::gone).size() ==
                     collector_.presence().size());
  const Verdict verdict = watch::judge_job(before, after);
  if (verdict == Verdict::stuck) return conclude([](const Snapshots&) { return all_are_stuck; });
  if (verdict == Verdict::doubtful && ++doubts_ >= watch::doubts_for_suspicion) suspect();
  attempt_later();
}

void Detector::gather(SnapshotCollector::Continuation then) {
  const std::set<int> ranks = collector_.ranks_that_are(Presence::started);
  collector_.limit(collector_.ask(Ask::describe, ranks, std::move(then)), [] { return true; });
}

void Detector::flush(const Snapshots& waiting, bool is_patient, const std::function<void()>& then) {
  std::set<int> ranks;
  for (const auto& [rank, snapshot] : waiting) ranks.insert(rank);
  // What they flushed comes by other connections, and should be shown first.
  const auto round = collector_.ask(
      Ask::flush, ranks, [this, then](const Snapshots&) { owner_.after(Duration(10), then); });
  collector_.limit(round, [this, is_patient] { return !is_patient || !owner_.is_output_held(); });
}

void Detector::suspect() {
  if (has_concluded_ || std::exchange(has_suspected_, true)) return;
  gather([this](const Snapshots& waiting) {
    if (has_concluded_ || waiting.empty()) return;
    owner_.say(
        text("the job may be stuck, but there is no proof, so it goes on", table(waiting, true)));
  });
}

void Detector::conclude(const std::function<std::string(const Snapshots&)>& heading) {
  if (std::exchange(has_concluded_, true)) return;
  attempt_later();
  gather([this, heading](const Snapshots& waiting) {
    const std::string report = text("deadlock: ", heading(waiting), table(waiting));
    if (action_ == OnDeadlock::warn) return owner_.say(report);
    flush(waiting, true, [this, report] { owner_.end_deadlocked(report); });
  });
}

void Detector::report_now() {
  if (std::exchange(is_reporting_, true)) return;
  gather([this](const Snapshots& waiting) {
    is_reporting_ = false;
    owner_.say(text("what the ranks are doing:", table(waiting, true)));
  });
}

void Detector::report_at_end(const std::function<void()>& then) {
  if (collector_.ranks_that_are(Presence::started).empty()) return then();
  gather([this, then](const Snapshots& waiting) {
    flush(waiting, false, [this, then, rows = table(waiting, true)] {
      owner_.say(text("what the ranks were doing:", rows));
      then();
    });
  });
}

std::string Detector::table(const Snapshots& waiting, bool shows_doubts) const {
  return format_report(collector_.presence(), waiting, {.shows_doubts = shows_doubts});
}

}  // namespace tagline::launcher
