#include "launcher/deadlock/reporter.hpp"

#include <utility>

#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

using watch::Notice;
using watch::Presence;

std::set<int> ranks_in(const watch::Survey& survey) {
  std::set<int> ranks;
  for (const auto& [rank, description] : survey.ranks) ranks.insert(rank);
  return ranks;
}

}  // namespace

Reporter::Reporter(Owner& owner, int size)
    : owner_(owner), collector_(owner, size, [this](const Notice& notice, std::string_view report) {
        on_verdict(notice, std::string(report));
      }) {}

void Reporter::lose(int rank, std::set<int>& these, const std::set<int>& others) {
  if (these.insert(rank).second && others.contains(rank)) collector_.set_gone(rank);
}

// Several ranks may each have a proof.
void Reporter::on_verdict(const Notice& notice, const std::string& report) {
  if (notice.kind <= worst_verdict_) return;
  worst_verdict_ = notice.kind;
  const auto tell = [this, kind = notice.kind](const std::string& whole, std::set<int> waiting) {
    if (kind < worst_verdict_) return;
    if (kind != Notice::Kind::deadlock) return owner_.say(whole);
    flush(std::move(waiting), true, [this, whole] { owner_.end_deadlocked(whole); });
  };
  if (notice.number == 0) return tell(report, collector_.ranks_that_are(Presence::started));
  const bool is_suspicion = notice.kind == Notice::Kind::suspicion;
  gather([this, tell, report, is_suspicion](const watch::Survey& survey) {
    tell(report + table(survey, is_suspicion), ranks_in(survey));
  });
}

void Reporter::gather(Continuation then) {
  collector_.ask(watch::Question::Kind::describe,
                 {collector_.ranks_that_are(Presence::started), std::move(then)});
}

void Reporter::flush(std::set<int> ranks, bool is_patient, const std::function<void()>& then) {
  // What they flushed comes by other connections, and should be shown first.
  const auto go_on = [this, then](const watch::Survey& /*empty*/) {
    owner_.after(Duration(10), then);
  };
  collector_.ask(watch::Question::Kind::flush,
                 {.missing = std::move(ranks), .then = go_on, .must_wait = [this, is_patient] {
                    return is_patient && owner_.is_output_held();
                  }});
}

void Reporter::report_now() {
  if (std::exchange(is_reporting_, true)) return;
  gather([this](const watch::Survey& survey) {
    is_reporting_ = false;
    owner_.say(text("what the ranks are doing:", table(survey, true)));
  });
}

void Reporter::report_at_end(const std::function<void()>& then) {
  if (collector_.ranks_that_are(Presence::started).empty()) return then();
  gather([this, then](watch::Survey answered) {
    const std::set<int> waiting = ranks_in(answered);
    locate_others(std::move(answered), [this, then, waiting](const watch::Survey& survey) {
      flush(waiting, false, [this, then, rows = table(survey, true)] {
        owner_.say(text("what the ranks were doing:", rows));
        then();
      });
    });
  });
}

// That stops them for a moment, so it is only for a job that is about to be ended.
void Reporter::locate_others(watch::Survey answered, const Continuation& then) {
  std::set<int> others = collector_.ranks_that_are(Presence::started);
  others.merge(collector_.ranks_that_are(Presence::unstarted));
  std::erase_if(others, [&](int rank) { return answered.ranks.contains(rank); });
  locating_ = collector_.await(
      {.missing = others, .then = then, .is_slow = true, .answers = std::move(answered)});
  owner_.locate(others);
}

void Reporter::located(int rank, watch::WaitReport where) {
  watch::Survey survey;
  if (where.call.empty()) {
    const bool has_started = collector_.presence()[rank] != Presence::unstarted;
    where.call = has_started ? "outside MPI" : "outside MPI, and has not started it";
  }
  if (!where.caller.file.empty()) survey.ranks[rank].waits = {std::move(where)};
  collector_.take_answer(rank, locating_, std::move(survey));
}

std::string Reporter::table(const watch::Survey& survey, bool shows_doubts) const {
  return format_report(collector_.presence(), survey, shows_doubts);
}

}  // namespace tagline::launcher
