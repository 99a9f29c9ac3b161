#include "launcher/remote/remote_host.hpp"

#include <sys/stat.h>
#include <sys/wait.h>

#include "launcher/host/cpus.hpp"
#include "launcher/host/spawn.hpp"
#include "launcher/system/pipes.hpp"
#include "launcher/system/signals.hpp"
#include "runtime/base/assert.hpp"
#include "runtime/base/path.hpp"
#include "runtime/watch/description.hpp"

namespace tagline::launcher {
namespace {

// Once the job is over, a silent host keeps mpiexec no longer than this.
constexpr Duration shutdown_timeout(5000);
constexpr std::size_t longest_error_line = 4096;

// As the user's shell has it: a path through a link is more likely to be the same on every host.
std::string working_directory() {
  const std::unique_ptr<char, void (*)(void*)> path(get_current_dir_name(), std::free);
  return path ? path.get() : "/";
}

unsigned file_mode_mask() {
  const mode_t mask = umask(0);
  umask(mask);
  return mask;
}

// A value that the user set for the ranks is carried over like any other.
Words inherited_among(const Words& names, const Environment& environment) {
  Words inherited;
  for (const std::string& name : names) {
    const char* own = std::getenv(name.c_str());
    const auto given = environment.find(name);
    if (given == environment.end() ? !own : own && given->second == own) inherited.push_back(name);
  }
  return inherited;
}

}  // namespace

RemoteHost::RemoteHost(EventLoop& loop, HostEvents& events, std::string name, Route route,
                       SharedInput& input, std::function<void()> changed)
    : loop_(loop),
      events_(events),
      name_(std::move(name)),
      route_(std::move(route)),
      changed_(std::move(changed)),
      input_(input),
      link_(loop, *this, Link::End::mpiexec) {}

RemoteHost::~RemoteHost() {
  if (starter_ > 0) killpg(starter_, SIGKILL);
}

void RemoteHost::connect(const Inheritance& inheritance, Duration timeout) {
  TAGLINE_ASSERT(stage_ == Stage::waiting && starter_ == 0);
  stage_ = Stage::connecting;
  try {
    DescriptorPair link = make_sockets();
    DescriptorPair errors = make_pipe();
    SpawnRequest request{find_program(route_.starter), route_.starter.command,
                         assignments_of(route_.starter.environment)};
    if (!route_.inherits_input) request.redirections.push_back({link.theirs.get(), STDIN_FILENO});
    request.redirections.push_back({link.theirs.get(), STDOUT_FILENO});
    request.redirections.push_back({errors.theirs.get(), STDERR_FILENO});
    starter_ = spawn(request, inheritance);
    route_.starter.environment.clear();
    errors_ = std::make_unique<Connection>(loop_, std::move(errors.ours),
                                           [this](std::string_view bytes) { relay_errors(bytes); });
    Descriptor output = duplicate(link.ours.get());
    link_.open(std::move(link.ours), std::move(output), timeout);
  } catch (const Failure& failure) {
    give_up(failure.what());
  }
}

void RemoteHost::greeted() {
  stage_ = Stage::connected;
  changed_();
}

void RemoteHost::dismiss() {
  if (stage_ != Stage::connected) return;
  stage_ = Stage::dismissed;
  link_.send(MessageType::dismiss);
  link_.shorten_timeout(shutdown_timeout);
}

void RemoteHost::starter_exited(int wait_status) {
  starter_ = 0;
  if (stage_ == Stage::gone) return;
  link_.drain();
  const std::string starter = route_.is_local ? "its agent" : base_name(route_.starter.command[0]);
  if (WIFSIGNALED(wait_status)) {
    return give_up(text(starter, " was killed by ", describe_signal(WTERMSIG(wait_status))));
  }
  const int code = WEXITSTATUS(wait_status);
  const bool lacks_agent = !link_.is_greeted() && code == status::not_found;
  give_up(text(starter, " exited with status ", code,
               lacks_agent ? "; Tagline must be installed in the same place on every host" : ""));
}

void RemoteHost::survey(const Words& /*hosts*/, const BindingPolicy& policy) {
  is_surveying_ = true;
  link_.send(MessageType::survey, policy);
}

void RemoteHost::start(const HostPlan& plan) {
  RemotePlan remote{plan, working_directory(), file_mode_mask()};
  for (const Program& program : plan.programs) {
    remote.host_variables.push_back(inherited_among(route_.host_variables, program.environment));
  }
  for (const ProcessPlan& process : plan.processes) {
    processes_.insert(process.id);
    if (starts_ == 0) ranks_.push_back(process.rank);
  }
  if (!route_.inherits_input && std::ranges::any_of(plan.processes, &ProcessPlan::reads_input)) {
    input_reader_ =
        input_.add([this](std::string_view bytes) { link_.send(MessageType::input, bytes); });
  }
  ++starts_;
  link_.send(MessageType::start, remote);
}

void RemoteHost::send(ProcessId process, Channel channel, std::string_view bytes) {
  link_.send(MessageType::send, process, channel, bytes);
}

void RemoteHost::hold_output(bool held) { link_.send(MessageType::hold_output, held); }

void RemoteHost::signal(int signal) { link_.send(MessageType::signal, signal); }

void RemoteHost::signal_if_caught(int signal) {
  if (stage_ < Stage::connected) return events_.signal_not_caught();
  if (!is_empty()) link_.send(MessageType::signal_if_caught, signal);
}

void RemoteHost::terminate(Duration grace) {
  if (stage_ < Stage::connected) return disconnect();
  link_.send(MessageType::terminate, grace.count());
}

void RemoteHost::locate(const Processes& processes) { link_.send(MessageType::locate, processes); }

void RemoteHost::kill_only(const Processes& processes) {
  link_.send(MessageType::kill_only, processes);
}

void RemoteHost::kill() {
  if (stage_ < Stage::connected) return disconnect();
  link_.send(MessageType::kill);
  link_.shorten_timeout(shutdown_timeout);
}

void RemoteHost::on_message(MessageType type, std::string_view fields) {
  switch (type) {
    case MessageType::received: {
      const ProcessId process = process_in(fields);
      const auto channel = take_channel(fields);
      return events_.received(process, channel, take<std::string_view>(fields));
    }
    case MessageType::closed: {
      const ProcessId process = process_in(fields);
      return events_.closed(process, take_channel(fields));
    }
    case MessageType::exited: {
      const ProcessId process = process_in(fields);
      return events_.exited(process, take<Exit>(fields));
    }
    case MessageType::located: {
      const ProcessId process = process_in(fields);
      return events_.located(process, take<watch::WaitReport>(fields));
    }
    case MessageType::recorded: {
      const ProcessId process = process_in(fields);
      return events_.recorded(process, take<std::string_view>(fields));
    }
    case MessageType::emptied: starts_emptied_ = take<int>(fields); return changed_();
    case MessageType::start_failed: {
      const auto unstarted = take<Processes>(fields);
      const auto is_here = [&](ProcessId process) { return processes_.contains(process); };
      if (!std::ranges::all_of(unstarted, is_here)) throw_malformed();
      const int status = take<int>(fields);
      return events_.start_failed(unstarted, status, prefixed(take<std::string_view>(fields)));
    }
    case MessageType::logged: return events_.logged(prefixed(take<std::string_view>(fields)));
    case MessageType::wants_input:
      if (!input_reader_) throw_malformed();
      return input_.request(*input_reader_);
    case MessageType::wants_no_input: return leave_input();
    case MessageType::surveyed: {
      Room room = take_room(fields);
      if (!std::exchange(is_surveying_, false)) throw_malformed();
      if (!room.failure.empty()) room.failure = prefixed(room.failure);
      events_.surveyed(name_, room);
      return changed_();
    }
    case MessageType::signal_not_caught: return events_.signal_not_caught();
    case MessageType::interrupted: {
      if (is_empty()) return;
      const int signal = take<int>(fields);
      return events_.interrupted(signal, prefixed(text("its agent got ", describe_signal(signal))));
    }
    default: throw_malformed();
  }
}

ProcessId RemoteHost::process_in(std::string_view& fields) const {
  const auto process = take<ProcessId>(fields);
  if (!processes_.contains(process)) throw_malformed();
  return process;
}

void RemoteHost::relay_errors(std::string_view bytes) {
  error_line_.append(bytes);
  const bool is_whole = bytes.empty() || error_line_.size() > longest_error_line;
  const std::size_t length = is_whole ? error_line_.size() : error_line_.rfind('\n') + 1;
  for (std::string& line : split(error_line_.substr(0, length), '\n')) {
    std::erase(line, '\r');
    if (!line.empty() && stage_ != Stage::gone) events_.logged(prefixed(line));
  }
  error_line_.erase(0, length);
}

std::string RemoteHost::prefixed(std::string_view message) const {
  return text("host ", name_, ": ", message);
}

// A host whose ranks have all ended is no loss.
void RemoteHost::give_up(const std::string& reason) {
  if (stage_ == Stage::gone) return;
  if (errors_) {
    errors_->drain();
    errors_->close();
  }
  if (!is_empty()) {
    if (const std::string line = link_.last_login_line(); !line.empty())
      events_.logged(prefixed(line));
    const std::string ranks =
        text(ranks_.size() == 1 ? " (rank " : " (ranks ", describe_numbers(ranks_), ")");
    events_.lost({processes_.begin(), processes_.end()},
                 text(link_.is_greeted() ? "lost host " : "cannot start on host ", name_,
                      ranks_.empty() ? "" : ranks, ": ", reason));
  }
  disconnect();
}

void RemoteHost::leave_input() {
  if (input_reader_) input_.remove(*input_reader_);
}

// The agent ends its ranks when the link closes or falls silent.
void RemoteHost::disconnect() {
  stage_ = Stage::gone;
  link_.abandon();
  leave_input();
  if (starter_ > 0) killpg(starter_, SIGKILL);
  changed_();
}

}  // namespace tagline::launcher
