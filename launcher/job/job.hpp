// One MPI_COMM_WORLD: its PMI server, and the verdict on each rank that ends.
#pragma once

#include <string>
#include <vector>

#include "launcher/deadlock/detector.hpp"
#include "launcher/host/host.hpp"
#include "launcher/job/pmi_server.hpp"
#include "launcher/system/event_loop.hpp"

namespace tagline::launcher {

class Job final : private PmiServer::Owner, private Detector::Owner {
 public:
  class Owner {
   public:
    virtual void send(ProcessId process, Channel channel, std::string_view bytes) = 0;
    // A failure that the other ranks cannot outlive.
    virtual void end(int status, const std::string& reason) = 0;
    // A failure after which they may still finish their own work.
    virtual void record(int status, const std::string& reason) = 0;
    virtual void say(const std::string& report) = 0;
    virtual bool is_output_held() const = 0;

   protected:
    ~Owner() = default;
  };

  // Rank r is the process first_process + r.
  Job(EventLoop& loop, Owner& owner, ProcessId first_process, const std::vector<Program>& programs,
      Words host_of_rank, OnDeadlock on_deadlock);

  Detector& detector() { return detector_; }
  int size() const { return static_cast<int>(ranks_.size()); }
  int program_of(int rank) const { return ranks_[rank].program; }
  const std::string& host_of(int rank) const { return host_of_rank_[rank]; }

  void received(int rank, std::string_view bytes) { server_.receive(rank, bytes); }
  void disconnected(int rank);
  void exited(int rank, Exit exit);

 private:
  struct Rank {
    int program;
    bool exited = false;
  };

  static std::vector<Rank> ranks_of(const std::vector<Program>& programs);
  PmiServer::Layout layout() const;
  std::string name_of(int rank) const;

  void reply(int rank, std::string_view line) override;
  void aborted(int rank, int exit_code) override;
  void broken(int rank, const std::string& what) override;

  void ask(int rank, std::string_view bytes) override;
  void after(Duration delay, std::function<void()> action) override;
  void say(const std::string& report) override { owner_.say(report); }
  void end_deadlocked(const std::string& report) override;
  bool is_output_held() const override { return owner_.is_output_held(); }

  EventLoop& loop_;
  Owner& owner_;
  ProcessId first_process_;
  Words program_names_;
  Words host_of_rank_;
  std::vector<Rank> ranks_;
  PmiServer server_;
  Detector detector_;
};

}  // namespace tagline::launcher
