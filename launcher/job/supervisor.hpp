// One run of mpiexec: routes events between host, jobs and output, and decides how the run ends.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "launcher/command/options.hpp"
#include "launcher/job/failure_relay.hpp"
#include "launcher/job/job.hpp"
#include "launcher/job/mapper.hpp"
#include "launcher/job/output.hpp"
#include "launcher/job/singleton.hpp"
#include "launcher/system/process_tree.hpp"
#include "launcher/system/signals.hpp"

namespace tagline::launcher {

class Supervisor final : private HostEvents, private Job::Owner {
 public:
  Supervisor(const Options& options, const Keeper& keeper);

  // Gives mpiexec's exit status.
  int run();
  // The same, with the options' one rank already running.
  int serve(SingletonSocket inherited);

 private:
  struct Process {
    Job* job;
    int rank;
  };

  int supervise();
  void await_end();
  void write_report();
  HostPlan add_job(JobSpec spec, Words host_of_rank);
  void start_job(JobSpec spec);
  void start_first_job();
  void receive_from_singleton(std::string_view bytes);
  void release_slot(ProcessId process);
  void signalled(int signal);
  void time_out();
  void output_changed();
  void report();
  // Sends the signal now and SIGKILL after the grace period, unless that has been done.
  void stop_processes(int signal) { stop_processes(signal, options_.grace); }
  // Those that catch the signal get `longest`.
  void stop_processes(int signal, Duration longest);
  // Ends the run for a reason from outside, even if the reader of the output has stalled.
  void interrupt(int signal, Duration longest);
  void abandon_output_after(Duration delay);
  Duration longest_after(int signal) const {
    return signal == SIGTERM ? options_.grace_to_save : options_.grace;
  }

  void received(ProcessId process, Channel channel, std::string_view bytes) override;
  void closed(ProcessId process, Channel channel) override;
  void exited(ProcessId process, Exit exit) override;
  void recorded(ProcessId process, std::string_view piece) override;
  void emptied() override;
  void interrupted(int signal, const std::string& reason) override;
  void signal_not_caught() override { report(); }
  void start_failed(const Processes& processes, int status, const std::string& reason) override;
  void lost(const Processes& processes, const std::string& reason) override;
  void surveyed(const std::string& host, const Room& room) override;
  void located(ProcessId process, const watch::WaitReport& where) override;
  void logged(const std::string& message) override { output_.say(message); }

  void send(ProcessId process, Channel channel, std::string_view bytes) override;
  void end(int status, const std::string& reason) override;
  void record(int status, const std::string& reason) override;
  void say(const std::string& report) override;
  void heard(ProcessId process, ProcessName name, const failure::News& news) override {
    relay_.received(process, name, news);
  }
  void ended(ProcessId process, ProcessName name, failure::News::Kind how, int status) override;
  bool is_output_held() const override { return output_held_; }
  int spawn(JobSpec spec) override;
  void check_spawned(int job) override;
  void locate(const Processes& processes) override { host_->locate(processes); }
  void kill_only(const Processes& processes) override { host_->kill_only(processes); }

  const Options& options_;
  EventLoop loop_;
  std::unique_ptr<Host> host_;
  Mapper mapper_;
  SignalWatch signal_watch_;
  Output output_;
  std::optional<Singleton> singleton_;  // It is the process 0.
  PmiServer::Names names_;
  FailureRelay relay_;
  std::vector<std::unique_ptr<Job>> jobs_;
  std::vector<Process> processes_;    // By ProcessId.
  std::vector<std::string> records_;  // Likewise.
  std::size_t unsurveyed_ = 0;
  int running_ = 0;
  std::optional<int> status_;  // Of the first failure.
  std::optional<int> status_of_first_death_;
  bool has_survivor_ = false;
  std::optional<EventLoop::Clock::time_point> first_signal_;
  bool stopping_ = false;
  bool emptied_ = true;
  bool output_held_ = false;
  bool output_failed_ = false;
  bool output_abandoned_ = false;
};

}  // namespace tagline::launcher
