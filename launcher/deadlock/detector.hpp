// Ends a job that can never finish, and reports on one that still runs. It does no I/O itself.
//
// When every rank has said that it has stalled, each gives a snapshot, sends its markers, and gives
// another; runtime/watch/proof.hpp says what that proves. A rank that waits for finalizing ranks
// proves that by itself, and only says so here.
#pragma once

#include "launcher/command/options.hpp"
#include "launcher/deadlock/snapshot_collector.hpp"

namespace tagline::launcher {

class Detector {
 public:
  class Owner : public SnapshotCollector::Io {
   public:
    virtual void say(const std::string& report) = 0;
    virtual void end_deadlocked(const std::string& report) = 0;
    // Whether ranks that print have to wait for the reader of the output.
    virtual bool is_output_held() const = 0;

   protected:
    ~Owner() = default;
  };

  Detector(Owner& owner, int size, OnDeadlock action);

  void received(int rank, std::string_view bytes) { collector_.received(rank, bytes); }
  // Only after both is the rank gone: a script may exit and leave its MPI program running.
  void disconnected(int rank) { lose(rank, disconnected_, exited_); }
  void exited(int rank) { lose(rank, exited_, disconnected_); }

  void report_now();
  // Before the job is ended for another reason. It says nothing unless some rank has started MPI.
  void report_at_end(const std::function<void()>& then);

 private:
  using Snapshots = watch::Snapshots;

  void on_notice(int rank, const watch::Notice& notice);
  void spread_finalizing(int rank, bool is_finalizing);
  void lose(int rank, std::set<int>& these, const std::set<int>& others);

  void begin_anew();
  void attempt_later();
  void pause_then(Duration delay, std::function<void()> step);
  void ask_all(watch::Question::Kind kind, SnapshotCollector::Continuation step);
  void send_markers(Snapshots before);
  void judge(const Snapshots& before, const Snapshots& after);

  void gather(SnapshotCollector::Continuation then);
  void flush(const Snapshots& waiting, bool is_patient, const std::function<void()>& then);
  void suspect();
  void conclude(const std::function<std::string(const Snapshots&)>& heading);
  std::string table(const Snapshots& waiting, bool shows_doubts = false) const;

  Owner& owner_;
  OnDeadlock action_;
  SnapshotCollector collector_;
  Duration pause_{100};
  std::set<int> disconnected_;
  std::set<int> exited_;
  bool some_rank_finalizes_ = false;

  std::uint64_t attempt_ = 0;  // A step of any earlier attempt does nothing.
  SnapshotCollector::RoundNumber round_ = 0;
  int failures_ = 0;
  int doubts_ = 0;
  bool has_suspected_ = false;
  bool has_concluded_ = false;
  bool is_reporting_ = false;
};

}  // namespace tagline::launcher
