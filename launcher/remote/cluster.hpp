// Several hosts as one. Each, this one too, has an agent, which starts when it is first needed.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "launcher/remote/input_relay.hpp"
#include "launcher/remote/remote_host.hpp"
#include "launcher/remote/slurm_gpus.hpp"
#include "launcher/system/signals.hpp"

namespace tagline::launcher {

// It treats every child of this process as its own, so make it in the keeper.
class Cluster final : public Host {
 public:
  Cluster(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
          const HostOptions& options);

  void survey(const Words& hosts, const BindingPolicy& policy) override;
  void start(const HostPlan& plan) override;
  void send(ProcessId process, Channel channel, std::string_view bytes) override;
  void hold_output(bool held) override;
  void signal(int signal) override;
  void signal_if_caught(int signal) override;
  void terminate(Duration grace) override;
  void locate(const Processes& processes) override;
  void kill_only(const Processes& processes) override;
  void kill() override;

 private:
  RemoteHost& host_named(const std::string& name);
  std::map<RemoteHost*, Processes> by_host(const Processes& processes) const;
  std::optional<int> gpus_for_srun(const std::string& name);
  void reap();
  void review_soon();
  void review();

  EventLoop& loop_;
  HostEvents& events_;
  Inheritance inheritance_;
  const HostOptions& options_;
  SignalWatch child_watch_;
  InputRelay input_relay_;
  SharedInput input_;
  std::deque<RemoteHost> hosts_;
  std::map<std::string, RemoteHost*> by_name_;
  std::map<ProcessId, RemoteHost*> by_process_;
  std::optional<GpuCounts> gpu_counts_;  // Once Slurm has been asked.
  bool output_held_ = false;
  bool review_is_due_ = false;
};

// A Cluster if the options call for agents, and else a LocalHost.
std::unique_ptr<Host> make_host(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
                                const Options& options);

}  // namespace tagline::launcher
