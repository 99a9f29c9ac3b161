// A host as mpiexec sees it through an agent, and the process (such as ssh) that carries the link.
#pragma once

#include <optional>
#include <set>

#include "launcher/remote/link.hpp"
#include "launcher/remote/route.hpp"
#include "launcher/remote/shared_input.hpp"
#include "launcher/system/process_tree.hpp"

namespace tagline::launcher {

// It never calls emptied(). Instead it calls `changed` when is_empty() or stage() may have changed.
class RemoteHost final : public Host, private Link::Listener {
 public:
  enum class Stage : std::uint8_t { waiting, connecting, connected, dismissed, gone };

  RemoteHost(EventLoop& loop, HostEvents& events, std::string name, Route route, SharedInput& input,
             std::function<void()> changed);
  ~RemoteHost() override;

  // What is asked of the host before this call waits for it.
  void connect(const Inheritance& inheritance, Duration timeout);
  void dismiss();
  void starter_exited(int wait_status);

  Stage stage() const { return stage_; }
  bool is_empty() const {
    return stage_ == Stage::gone || (starts_emptied_ == starts_ && !is_surveying_);
  }
  pid_t starter() const { return starter_; }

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
  void relay_errors(std::string_view bytes);
  ProcessId process_in(std::string_view& fields) const;
  std::string prefixed(std::string_view message) const;
  void give_up(const std::string& reason);
  void disconnect();
  void leave_input();

  void on_message(MessageType type, std::string_view fields) override;
  void broke(const std::string& reason) override { give_up(reason); }
  void greeted() override;

  EventLoop& loop_;
  HostEvents& events_;
  std::string name_;
  Route route_;
  std::function<void()> changed_;
  Stage stage_ = Stage::waiting;
  pid_t starter_ = 0;
  std::unique_ptr<Connection> errors_;  // The starter's standard error, and the agent's.
  std::string error_line_;
  SharedInput& input_;
  std::optional<int> input_reader_;  // If a rank here reads.
  Link link_;
  std::set<ProcessId> processes_;
  std::vector<int> ranks_;  // Of the first job here.
  bool is_surveying_ = false;
  int starts_ = 0;
  int starts_emptied_ = 0;
};

}  // namespace tagline::launcher
