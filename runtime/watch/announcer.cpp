#include "runtime/watch/announcer.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "runtime/base/log.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/report.hpp"
#include "runtime/watch/rows.hpp"

namespace tagline::watch {
namespace {

constexpr const char* suspicion_heading =
    "the job may be stuck, but there is no proof, so it goes on";
// For other ranks to flush their output, since that can block for good.
constexpr Nanoseconds longest_flush = 500 * millisecond;
// Other launchers may drop what is still on its way to them when they end a job.
constexpr Nanoseconds time_to_print = 100 * millisecond;

}  // namespace

Notice::Kind Announcer::notice_of(Verdict verdict) const {
  if (verdict != Verdict::stuck) return Notice::Kind::suspicion;
  return ends_job(verdict) ? Notice::Kind::deadlock : Notice::Kind::warning;
}

void Announcer::announce_job(Verdict verdict, const Survey& all_ranks, Nanoseconds now) {
  const bool is_proved = verdict == Verdict::stuck;
  std::string report =
      text(is_proved ? "deadlock: no rank can go on" : suspicion_heading,
           format_report(std::vector(setup_.job_size, Presence::gone), all_ranks, !is_proved));
  if (has_mpiexec()) return socket_.send(notice_of(verdict), 0, report);
  if (ends_job(verdict)) detector_.flush_others();
  tell(verdict, std::move(report), now);
}

// mpiexec's report shows all ranks in any case, and no proof for one job involves another.
void Announcer::announce_orphan(Verdict verdict, const std::set<ProcessId>& providers,
                                Nanoseconds now) {
  if (verdict <= own_.verdict) return;
  const Nanoseconds patience = *providers.rbegin() >= setup_.job_size ? 0
                               : has_mpiexec()                        ? 5 * setup_.pause
                                               : std::max(5 * setup_.pause, 800 * millisecond);
  own_ = {verdict, {setup_.self}, providers, {}, now + patience};
  own_.providers.erase(setup_.self);
}

void Announcer::restart() {
  if (own_.verdict == Verdict::doubtful && own_.due != never) own_ = {};
}

Nanoseconds Announcer::advance(Nanoseconds now) {
  if (end_due_ != never) {
    if (now >= end_due_ || !detector_.is_in_wave() || detector_.reported() != Verdict::stuck) end();
    return end_due_;
  }
  if (now >= own_.due) {
    own_.due = never;
    if (detector_.reported() < own_.verdict) pass_on_own(now);
    return now;
  }
  if (now >= gathered_.due) {
    report_gathered(now);
    return now;
  }
  return std::min(own_.due, gathered_.due);
}

void Announcer::pass_on_own(Nanoseconds now) {
  if (has_mpiexec()) return socket_.send(notice_of(own_.verdict), 1, heading_of(own_));
  const std::string finding = serialize(
      own_.verdict, std::vector(own_.providers.begin(), own_.providers.end()), rank_.describe());
  if (own_.providers.empty() || *own_.providers.begin() >= setup_.job_size) {
    return receive(finding, now);
  }
  network_.send(*own_.providers.begin(), serialize(Marker{Marker::Kind::orphaned}) + finding);
  if (ends_job(own_.verdict)) network_.flush_output();
}

void Announcer::receive(std::string_view payload, Nanoseconds now) {
  const auto verdict = take<Verdict>(payload);
  if (verdict <= told_ || verdict < gathered_.verdict) return;
  if (verdict > gathered_.verdict) gathered_ = {.verdict = verdict, .due = now + 2 * setup_.pause};
  for (const ProcessId provider : take<std::vector<ProcessId>>(payload)) {
    gathered_.providers.insert(provider);
  }
  auto survey = take<Survey>(payload);
  for (const auto& [rank, description] : survey.ranks) gathered_.ranks.insert(rank);
  gathered_.survey.add(std::move(survey));
}

void Announcer::report_gathered(Nanoseconds now) {
  Orphans orphans = std::exchange(gathered_, {});
  if (detector_.reported() >= orphans.verdict) return;
  if (!orphans.ranks.contains(setup_.self)) orphans.survey.add(rank_.describe());
  tell(orphans.verdict,
       heading_of(orphans) + format_report(std::vector(setup_.job_size, Presence::unasked),
                                           orphans.survey, orphans.verdict != Verdict::stuck),
       now);
}

std::string Announcer::heading_of(const Orphans& orphans) const {
  if (orphans.verdict != Verdict::stuck) return suspicion_heading;
  const std::set<ProcessId>& providers = orphans.providers;
  const std::string awaited =
      providers.empty() ? "itself"
      : *providers.rbegin() >= setup_.job_size
          ? "another job, which is finalizing"
          : text(name_ranks({providers.begin(), providers.end()}),
                 providers.size() == 1 ? ", which is" : ", which are", " finalizing");
  return text("deadlock: ", name_ranks({orphans.ranks.begin(), orphans.ranks.end()}),
              " can never go on: ", orphans.ranks.size() == 1 ? "it waits" : "they wait", " for ",
              awaited);
}

void Announcer::tell(Verdict verdict, std::string report, Nanoseconds now) {
  if (verdict <= told_) return;
  told_ = verdict;
  if (!ends_job(verdict)) return log_for_job(report);
  last_words_ = std::move(report);
  end_due_ = now + longest_flush;
}

// If flushing blocks, the alarm ends the process, and the launcher then ends the job.
void Announcer::end() {
  log_for_job(last_words_);
  std::signal(SIGALRM, SIG_DFL);
  alarm(2);
  network_.flush_output();
  alarm(0);
  if (setup_.job_size > 1) usleep(time_to_print / microsecond);
  setup_.end_job(deadlock_status);
}

}  // namespace tagline::watch
