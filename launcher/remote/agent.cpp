#include "launcher/remote/agent.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "launcher/host/local_host.hpp"
#include "launcher/remote/input_pipe.hpp"
#include "launcher/remote/link.hpp"
#include "launcher/system/failure.hpp"
#include "launcher/system/pipes.hpp"
#include "runtime/watch/description.hpp"

namespace tagline::launcher {
namespace {

// Ranks that print faster than the link carries it wait once this much is queued.
constexpr std::size_t link_backlog_limit = 256 * 1024;

void adopt_host_variables(Program& program, const Words& names) {
  for (const std::string& name : names) {
    program.environment.erase(name);
    if (const char* own = std::getenv(name.c_str())) program.environment[name] = own;
  }
}

// mpiexec's directory need not exist here if no program depends on it.
void enter_directory(const RemotePlan& remote) {
  if (chdir(remote.directory.c_str()) == 0) return;
  const std::string reason = system_reason(errno);
  for (const Program& program : remote.plan.programs) {
    if (program.directory.starts_with('/')) continue;
    throw Failure(status::usage, "cannot work in ", remote.directory, ": ", reason,
                  "; name a directory that every host has with -wdir");
  }
}

class Agent final : private HostEvents, private Link::Listener {
 public:
  Agent(const AgentOptions& options, const Keeper& keeper);
  int run();

 private:
  void start(RemotePlan remote);
  Descriptor open_input();
  void signalled(int signal);

  void on_message(MessageType type, std::string_view fields) override;
  void broke(const std::string& /*reason*/) override { status_ = status::failed; }
  void hung_up() override { status_ = status_.value_or(status::failed); }
  void backlog_changed() override;

  void received(ProcessId process, Channel channel, std::string_view bytes) override {
    link_.send(MessageType::received, process, channel, bytes);
  }
  void closed(ProcessId process, Channel channel) override {
    link_.send(MessageType::closed, process, channel);
  }
  void exited(ProcessId process, Exit exit) override {
    link_.send(MessageType::exited, process, exit);
  }
  void recorded(ProcessId process, std::string_view piece) override {
    link_.send(MessageType::recorded, process, piece);
  }
  void emptied() override { link_.send(MessageType::emptied, starts_); }
  void start_failed(const Processes& processes, int status, const std::string& reason) override {
    link_.send(MessageType::start_failed, processes, status, reason);
  }
  void interrupted(int signal, const std::string& /*reason*/) override {
    link_.send(MessageType::interrupted, signal);
  }
  void signal_not_caught() override { link_.send(MessageType::signal_not_caught); }
  void surveyed(const std::string& /*host*/, const Room& room) override {
    link_.send(MessageType::surveyed, room);
  }
  void located(ProcessId process, const watch::WaitReport& where) override {
    link_.send(MessageType::located, process, where);
  }
  void logged(const std::string& message) override { link_.send(MessageType::logged, message); }
  void lost(const Processes& /*processes*/, const std::string& reason) override { logged(reason); }

  bool relays_input_;
  EventLoop loop_;
  LocalHost host_;
  Link link_;
  SignalWatch signal_watch_;
  SharedInput input_;
  std::deque<InputPipe> input_pipes_;
  int starts_ = 0;
  bool held_by_mpiexec_ = false;
  bool held_by_backlog_ = false;
  std::optional<int> status_;
};

Agent::Agent(const AgentOptions& options, const Keeper& keeper)
    : relays_input_(!options.is_beside_mpiexec),
      host_(loop_, *this, keeper.inheritance,
            relays_input_ ? [this] { return open_input(); } : LocalHost::InputSource()),
      link_(loop_, *this, Link::End::agent),
      signal_watch_(loop_, keeper.signals, [this](int signal) { signalled(signal); }),
      input_([this] { link_.send(MessageType::wants_input); },
             [this] { link_.send(MessageType::wants_no_input); }) {
  link_.open(duplicate(relays_input_ ? STDIN_FILENO : STDOUT_FILENO), duplicate(STDOUT_FILENO),
             options.timeout);
}

int Agent::run() {
  while (!status_) loop_.turn();
  return *status_;
}

void Agent::on_message(MessageType type, std::string_view fields) {
  switch (type) {
    case MessageType::start: return start(take_plan(fields));
    case MessageType::send: {
      const auto process = take<ProcessId>(fields);
      const auto channel = take_channel(fields);
      return host_.send(process, channel, take<std::string_view>(fields));
    }
    case MessageType::hold_output:
      held_by_mpiexec_ = take<bool>(fields);
      return host_.hold_output(held_by_mpiexec_ || held_by_backlog_);
    case MessageType::signal: return host_.signal(take<int>(fields));
    case MessageType::signal_if_caught: return host_.signal_if_caught(take<int>(fields));
    case MessageType::terminate: return host_.terminate(Duration(take<Duration::rep>(fields)));
    case MessageType::locate: return host_.locate(take<Processes>(fields));
    case MessageType::kill_only: return host_.kill_only(take<Processes>(fields));
    case MessageType::kill: return host_.kill();
    case MessageType::input:
      if (!input_.is_waiting()) throw_malformed();
      return input_.supply(take<std::string_view>(fields));
    case MessageType::survey: {
      const auto policy = take<BindingPolicy>(fields);
      check_policy(policy);
      return host_.survey({"localhost"}, policy);
    }
    case MessageType::dismiss: status_ = 0; return;
    default: throw_malformed();
  }
}

void Agent::start(RemotePlan remote) {
  ++starts_;
  try {
    enter_directory(remote);
  } catch (const Failure& failure) {
    start_failed(remote.plan.ids(), failure.status(), failure.what());
    if (children().empty()) emptied();
    return;
  }
  umask(remote.file_mode_mask);
  for (std::size_t i = 0; i < remote.plan.programs.size(); ++i) {
    adopt_host_variables(remote.plan.programs[i], remote.host_variables[i]);
  }
  host_.start(remote.plan);
}

Descriptor Agent::open_input() {
  DescriptorPair pipe = make_pipe();
  input_pipes_.emplace_back(loop_, input_, std::move(pipe.theirs));
  return std::move(pipe.ours);
}

void Agent::backlog_changed() {
  const bool held =
      link_.backlog() > (held_by_backlog_ ? link_backlog_limit / 2 : link_backlog_limit);
  if (std::exchange(held_by_backlog_, held) != held) host_.hold_output(held || held_by_mpiexec_);
}

// mpiexec decides how the job ends. A scheduler sends its other signals to the ranks as well.
void Agent::signalled(int signal) {
  if (signal == front_died_signal) {
    status_ = status::failed;
  } else if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT) {
    interrupted(signal, "");
  }
}

}  // namespace

Words AgentOptions::to_arguments() const {
  return {is_beside_mpiexec ? "--local-agent" : "--agent", text(timeout.count())};
}

std::optional<AgentOptions> AgentOptions::from_arguments(const Words& arguments) {
  if (arguments.size() != 2 || !is_among(arguments[0], "--agent --local-agent"))
    return std::nullopt;
  const auto timeout = parse_integer(arguments[1]).value_or(-1);
  if (timeout < 0) return std::nullopt;
  return AgentOptions{arguments[0] != "--agent", Duration(timeout)};
}

int run_agent(const AgentOptions& options) { return Agent(options, fork_keeper()).run(); }

}  // namespace tagline::launcher
