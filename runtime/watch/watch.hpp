// A rank's part in ending a job that can never finish. It has no thread: all of it runs on a thread
// that is about to sleep in MPI, so a rank that computes is not disturbed and says nothing.
#pragma once

#include <map>

#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/watch/announcer.hpp"
#include "runtime/watch/inspector.hpp"
#include "runtime/watch/local_detector.hpp"

namespace tagline::watch {

class Watch final : public Object,
                    public failure::NewsLink,
                    private WaitWatcher,
                    private AmHandler,
                    private JobDetector::Owner {
 public:
  // `earlier_threads` were listed before the launcher's and UCX's libraries started.
  Watch(Services& services, Bootstrap& bootstrap, const std::vector<int>& earlier_threads,
        Announcer::EndJob end_job);
  ~Watch() override;

  // For before and after those libraries start threads anew.
  std::vector<int> program_threads() const;
  void find_library_threads(const std::vector<int>& earlier_threads);

  void begin_finalize_barrier();
  void end_finalize_barrier() { ++inspector_.barriers.ended; }

 private:
  Nanoseconds found_nothing() noexcept override;
  void tested_in_vain() noexcept override;
  int descriptor() const override { return socket_.descriptor(); }
  void read_descriptor() noexcept override;
  void tell(const failure::News& news) override {
    socket_.send(Notice::Kind::news, 0, bytes_of(news));
  }
  void handle(ActiveMessage& message) override;

  void send(ProcessId to, std::string_view bytes) override;
  void send_marker(ProcessId to, std::string_view bytes) override;
  void found(Verdict verdict, const Survey& all_ranks) override;
  void flush_output() override;

  void give_up() noexcept;
  Nanoseconds advance(Nanoseconds now);
  bool awaits_other_threads(Nanoseconds now);
  Nanoseconds search(Nanoseconds now);
  void detect_stall(Nanoseconds now);
  void tell_stall();
  void answer_one(bool is_polling);
  void look_while_polling();

  Services& services_;
  Progress& progress_;
  Transport& transport_;
  Bootstrap& bootstrap_;
  bool is_on_;
  Nanoseconds delay_;
  WatchSocket socket_;
  Inspector inspector_;
  LocalDetector local_detector_;
  JobDetector job_detector_;
  Announcer announcer_;

  std::uint64_t changes_seen_ = 0;
  Nanoseconds unchanged_since_ = 0;
  Nanoseconds some_thread_awake_since_ = never;
  bool have_all_started_ = false;
  std::map<Question::Kind, std::uint32_t> unanswered_;  // The latest of each kind.
  Nanoseconds next_look_ = 0;                           // For a rank that polls.
  std::uint64_t traffic_at_look_ = 0;
};

}  // namespace tagline::watch
