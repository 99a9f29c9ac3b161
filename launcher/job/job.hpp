// One MPI_COMM_WORLD: its PMI server, and the verdict on each rank that ends.
#pragma once

#include <string>
#include <vector>

#include "launcher/deadlock/reporter.hpp"
#include "launcher/host/host.hpp"
#include "launcher/job/job_spec.hpp"
#include "launcher/job/pmi_server.hpp"
#include "launcher/system/event_loop.hpp"

namespace tagline::launcher {

class Job final : private PmiServer::Owner, private Reporter::Owner {
 public:
  class Owner {
   public:
    virtual void send(ProcessId process, Channel channel, std::string_view bytes) = 0;
    // A failure that the other ranks cannot outlive. An empty reason is not shown.
    virtual void end(int status, const std::string& reason) = 0;
    // A failure after which they may still finish their own work.
    virtual void record(int status, const std::string& reason) = 0;
    virtual void say(const std::string& report) = 0;

    // In a run that tolerates deaths. `status` is mpiexec's if no rank survives.
    virtual void heard(ProcessId process, ProcessName name, const failure::News& news) = 0;
    virtual void ended(ProcessId process, ProcessName name, failure::News::Kind how,
                       int status) = 0;

    virtual bool is_output_held() const = 0;
    // Both throw a Failure. spawn() gives the new job's number.
    virtual int spawn(JobSpec spec) = 0;
    virtual void check_spawned(int job) = 0;
    virtual void locate(const Processes& processes) = 0;
    virtual void kill_only(const Processes& processes) = 0;

   protected:
    ~Owner() = default;
  };

  // Where the job stands in the run.
  struct Place {
    int number;               // Zero for the first job. The others are spawned.
    ProcessId first_process;  // Rank r is the process first_process + r.
    Words host_of_rank;
    int universe_size;
    bool tolerates_deaths = false;
  };

  Job(EventLoop& loop, Owner& owner, JobSpec spec, Place place, PmiServer::Names& names);

  Reporter& reporter() { return reporter_; }
  int size() const { return static_cast<int>(ranks_.size()); }
  int program_of(int rank) const { return ranks_[rank].program; }
  const std::string& host_of(int rank) const { return place_.host_of_rank[rank]; }
  const std::vector<Program>& programs() const { return spec_.programs; }
  bool is_open(int rank) const { return server_.is_open(rank); }
  bool has_ended(int rank) const { return ranks_[rank].exited; }
  bool has_ended() const { return ended_ranks_ == size(); }

  // Until a spawned job has started MPI, its failure is only that of its parent's call.
  bool is_awaited_by_parent() const {
    return spec_.is_watched && (!server_.has_passed_barrier() || !failure_.empty());
  }
  // Why it can no longer connect to its parent; empty while it can.
  std::string start_failure() const;
  // The job cannot go on.
  void fail(int status, const std::string& reason);

  void received(int rank, std::string_view bytes) { server_.receive(rank, bytes); }
  void disconnected(int rank);
  void exited(int rank, Exit exit);
  // It never ran, or nothing more will be heard of it.
  void mark_ended(int rank);

  // Whether the others would go on if a rank died now.
  bool outlives_ranks() const { return place_.tolerates_deaths && !is_awaited_by_parent(); }
  bool has_started() const { return server_.has_passed_barrier(); }

  // For a job that outlives it.
  void lose_with_host(int rank);

 private:
  struct Rank {
    int program;
    bool exited = false;
    bool is_disconnected = false;
    std::optional<int> status_of_death;  // Until the others have been told.
  };

  static std::vector<Rank> ranks_of(const std::vector<Program>& programs);
  PmiServer::Layout layout() const;
  std::string name_of(int rank) const;
  ProcessName process_name_of(int rank) const { return {id_of_name(name_), rank}; }
  void died(int rank, int status, const std::string& how);
  void announce_death(int rank, failure::News::Kind kind = failure::News::Kind::death);
  std::string unless_quiet(const std::string& reason) const {
    return spec_.is_quiet && !is_awaited_by_parent() ? "" : reason;
  }

  void reply(int rank, std::string_view line) override;
  void aborted(int rank, int exit_code) override;
  void broken(int rank, const std::string& what) override;
  int spawn(int rank, const std::vector<PmiServer::Request>& blocks) override;
  void check_spawned(int job) override { owner_.check_spawned(job); }

  void ask(int rank, std::string_view bytes) override;
  void heard(int rank, const failure::News& news) override;
  void after(Duration delay, std::function<void()> action) override;
  void say(const std::string& report) override { owner_.say(report); }
  void end_deadlocked(const std::string& report) override;
  void locate(const std::set<int>& ranks) override;
  bool is_output_held() const override { return owner_.is_output_held(); }

  EventLoop& loop_;
  Owner& owner_;
  JobSpec spec_;
  Place place_;
  std::string name_;
  std::vector<Rank> ranks_;
  int ended_ranks_ = 0;
  std::string failure_;  // While its parent awaits it.
  PmiServer server_;
  Reporter reporter_;
};

}  // namespace tagline::launcher
