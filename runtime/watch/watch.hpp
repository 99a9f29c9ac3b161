// A rank's part in ending a job that can never finish. It has no thread: all of it runs on a thread
// that is about to sleep in MPI, so a rank that computes is not disturbed and says nothing.
#pragma once

#include <map>
#include <set>

#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/watch/inspector.hpp"
#include "runtime/watch/local_detector.hpp"
#include "runtime/watch/watch_socket.hpp"

namespace tagline::watch {

class Watch final : public Object, private WaitWatcher, private AmHandler {
 public:
  using EndJob = void (*)(int status);

  // `earlier_threads` were listed before the launcher's and UCX's libraries started.
  Watch(Services& services, Bootstrap& bootstrap, const std::vector<int>& earlier_threads,
        EndJob end_job);
  ~Watch() override;

  // For before and after those libraries start threads anew.
  std::vector<int> program_threads() const;
  void find_library_threads(const std::vector<int>& earlier_threads);

  void begin_finalize_barrier() { ++inspector_.barriers.begun; }
  void end_finalize_barrier() { ++inspector_.barriers.ended; }

 private:
  Nanoseconds found_nothing() noexcept override;
  int descriptor() const override { return socket_.descriptor(); }
  void read_descriptor() noexcept override;
  void handle(ActiveMessage& message) override;

  Nanoseconds advance();
  void detect_stall(Nanoseconds now);
  void answer(Question::Kind kind, std::uint32_t round);
  void send_markers(std::uint32_t round);
  bool may_detect_locally();
  void announce(Verdict verdict);
  void report_alone(Verdict verdict) const;

  Progress& progress_;
  Transport& transport_;
  Bootstrap& bootstrap_;
  EndJob end_job_;
  std::string action_;  // TAGLINE_ON_DEADLOCK
  Nanoseconds delay_;
  WatchSocket socket_;
  Inspector inspector_;
  LocalDetector local_detector_;

  std::uint64_t changes_seen_ = 0;
  Nanoseconds unchanged_since_ = 0;
  std::map<Question::Kind, std::uint32_t> unanswered_;  // The latest of each kind.
  std::uint32_t marked_round_ = 0;                      // Zero unless markers are out.
  int markers_out_ = 0;
  std::set<ProcessId> gone_;
  bool some_rank_finalizes_ = false;
  Verdict announced_ = Verdict::moving;
};

}  // namespace tagline::watch
