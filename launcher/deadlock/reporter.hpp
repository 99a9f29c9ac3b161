// Reports on a job that still runs, and ends one that its ranks have proved unable to finish. The
// proofs are all theirs; see runtime/watch. It does no I/O itself.
#pragma once

#include "launcher/deadlock/collector.hpp"

namespace tagline::launcher {

class Reporter {
 public:
  class Owner : public Collector::Io {
   public:
    virtual void say(const std::string& report) = 0;
    virtual void end_deadlocked(const std::string& report) = 0;
    // Whether ranks that print have to wait for the reader of the output.
    virtual bool is_output_held() const = 0;
    // Leads to located() for each.
    virtual void locate(const std::set<int>& ranks) = 0;

   protected:
    ~Owner() = default;
  };

  Reporter(Owner& owner, int size);

  void received(int rank, std::string_view bytes) { collector_.received(rank, bytes); }
  // Only after both is the rank gone: a script may exit and leave its MPI program running.
  void disconnected(int rank) { lose(rank, disconnected_, exited_); }
  void exited(int rank) { lose(rank, exited_, disconnected_); }
  void located(int rank, watch::WaitReport where);

  void report_now();
  // Before the job is ended for another reason. It says nothing unless some rank has started MPI.
  void report_at_end(const std::function<void()>& then);

 private:
  using Continuation = std::function<void(watch::Survey)>;

  void on_verdict(const watch::Notice& notice, const std::string& report);
  void lose(int rank, std::set<int>& these, const std::set<int>& others);
  void gather(Continuation then);
  void locate_others(watch::Survey answered, const Continuation& then);
  void flush(std::set<int> ranks, bool is_patient, const std::function<void()>& then);
  std::string table(const watch::Survey& survey, bool shows_doubts) const;

  Owner& owner_;
  Collector collector_;
  std::set<int> disconnected_;
  std::set<int> exited_;
  watch::Notice::Kind worst_verdict_ = watch::Notice::Kind::hello;
  Collector::RoundNumber locating_ = 0;
  bool is_reporting_ = false;
};

}  // namespace tagline::launcher
