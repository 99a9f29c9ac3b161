// Tells the user of a verdict, and ends the job. Under mpiexec, that does both on a rank's word.
//
// A rank that waits for finalizing ranks has its proof alone, whatever the others do. It leaves the
// job some time to be found stuck as a whole, which gives a better report. Without mpiexec it then
// has the first of those ranks report for it, along with all others that wait for that one.
#pragma once

#include <optional>

#include "runtime/watch/job_detector.hpp"
#include "runtime/watch/pace.hpp"
#include "runtime/watch/watch_socket.hpp"

namespace tagline::watch {

class Announcer {
 public:
  using EndJob = void (*)(int status);

  struct Setup {
    ProcessId self;
    int job_size;
    Nanoseconds pause;
    EndJob end_job;  // Null if a deadlock is not to end the job.
  };

  Announcer(const RankState& rank, JobDetector& detector, JobDetector::Owner& network,
            WatchSocket& socket, Setup setup)
      : rank_(rank), detector_(detector), network_(network), socket_(socket), setup_(setup) {}

  void announce_job(Verdict verdict, const Survey& all_ranks, Nanoseconds now);
  // This rank waits for what only `providers` could do.
  void announce_orphan(Verdict verdict, const std::set<ProcessId>& providers, Nanoseconds now);
  Verdict own_verdict() const { return own_.verdict; }
  // Something has changed in this rank, so a suspicion that has not been told yet is void.
  void restart();
  // Of Marker::Kind::orphaned.
  void receive(std::string_view payload, Nanoseconds now);

  // For a rank that has stalled. Gives the time at which there is more to do.
  Nanoseconds advance(Nanoseconds now);

 private:
  struct Orphans {
    Verdict verdict = Verdict::moving;
    std::set<ProcessId> ranks;
    std::set<ProcessId> providers;
    Survey survey;
    Nanoseconds due = never;
  };

  bool has_mpiexec() const { return socket_.descriptor() >= 0; }
  bool ends_job(Verdict verdict) const { return verdict == Verdict::stuck && setup_.end_job; }
  Notice::Kind notice_of(Verdict verdict) const;
  void pass_on_own(Nanoseconds now);
  void report_gathered(Nanoseconds now);
  std::string heading_of(const Orphans& orphans) const;
  void tell(Verdict verdict, std::string report, Nanoseconds now);
  void end();

  const RankState& rank_;
  JobDetector& detector_;
  JobDetector::Owner& network_;
  WatchSocket& socket_;
  Setup setup_;
  Orphans own_;
  Orphans gathered_;
  Verdict told_ = Verdict::moving;
  std::string last_words_;
  Nanoseconds end_due_ = never;
};

}  // namespace tagline::watch
