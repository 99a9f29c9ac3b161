// The processes on the host that this program runs on: starting, connecting, signalling, reaping.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "launcher/host/host.hpp"
#include "launcher/host/process_channel.hpp"
#include "launcher/host/reconnect_listener.hpp"
#include "launcher/host/record_files.hpp"
#include "launcher/host/spawn.hpp"
#include "launcher/system/signals.hpp"

namespace tagline::launcher {

// It treats every child of this process as its own, so make it in the keeper.
class LocalHost final : public Host {
 public:
  // Gives a rank's standard input. Without one, a rank that reads inherits this process's own.
  using InputSource = std::function<Descriptor()>;

  LocalHost(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
            InputSource input_source = {});
  ~LocalHost() override;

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
  using Channels = std::array<std::unique_ptr<ProcessChannel>, channel_count>;

  void start_all(const HostPlan& plan);
  void start_one(const HostPlan& plan, const ProcessPlan& process, SpawnRequest request);
  void connect(ProcessId process, Channel channel, Descriptor descriptor);
  ProcessChannel& channel_to(ProcessId process, Channel channel) {
    return *channels_.at(process)[static_cast<int>(channel)];
  }
  std::set<pid_t> process_groups() const;
  void kill_after(std::vector<pid_t> catchers);
  void reap();

  EventLoop& loop_;
  HostEvents& events_;
  Inheritance inheritance_;
  InputSource input_source_;
  // /dev/null. In each process the PMI socket takes its number, which is low enough for a shell.
  Descriptor nothing_;
  Descriptor watch_number_;  // Likewise for the watch socket.
  SignalWatch child_watch_;
  ReconnectListener reconnect_listener_;
  // Where ranks that share no IPC namespace put their shared memory, and profiled ones their
  // records. It is made only by them.
  std::string memory_folder_;
  RecordFiles records_{events_, memory_folder_};
  std::map<ProcessId, Channels> channels_;
  std::map<pid_t, ProcessId> running_;
  std::map<ProcessId, pid_t> groups_;  // A group may outlast its leader.
  bool output_held_ = false;
};

}  // namespace tagline::launcher
