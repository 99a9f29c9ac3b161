#include "launcher/host/local_host.hpp"

#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>

#include "launcher/deadlock/stacks.hpp"
#include "launcher/host/binding.hpp"
#include "launcher/host/cpus.hpp"
#include "launcher/host/network_interface.hpp"
#include "launcher/host/rank_variables.hpp"
#include "launcher/host/substitution.hpp"
#include "launcher/system/failure.hpp"
#include "launcher/system/pipes.hpp"
#include "launcher/system/processes.hpp"
#include "launcher/system/segments.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/start_keys.hpp"

namespace tagline::launcher {
namespace {

// Programs flush each line only if they write to a terminal. This one changes no byte.
DescriptorPair make_terminal() {
  termios modes{};
  cfmakeraw(&modes);
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  int ends[2];
  if (openpty(&ends[0], &ends[1], nullptr, &modes, &size) != 0) return make_pipe();
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::string inode_of(const Descriptor& socket) { return socket_inode(socket.get()).value_or(""); }

void check_architecture(const Program& program) {
  const auto arch = program.environment.find(variable_for("arch"));
  try {
    if (arch != program.environment.end()) require_own_architecture(arch->second);
  } catch (const Error& error) {
    throw Failure(status::usage, "cannot run ", program.command.front(), ": ", error.what());
  }
}

// What the processes of each program have in common.
std::vector<SpawnRequest> prepare_programs(const HostPlan& plan, int usable_cpus,
                                           const std::string& memory_folder) {
  const Installation installation = Installation::of_this_program();
  const std::string devices = plan.interface.empty() ? "" : devices_of_interface(plan.interface);
  std::vector<SpawnRequest> requests;
  for (Program program : plan.programs) {
    const std::string path = find_program(program);
    check_architecture(program);
    substitute(program, path, plan, installation);
    if (!program.directory.empty()) program.environment["PWD"] = real_path(program.directory);
    if (!devices.empty()) program.environment["UCX_NET_DEVICES"] = devices;
    program.environment["TAGLINE_JOB_CORES"] = text(usable_cpus);
    program.environment["TAGLINE_JOB_NAMESPACES"] =
        text(namespace_of("ipc"), ":", namespace_of("net"));
    program.environment["TAGLINE_JOB_FOLDER"] = memory_folder;
    requests.push_back(
        {path, program.command, assignments_of(program.environment), program.directory});
  }
  return requests;
}

CpuList own_cpus() {
  CpuList allowed = allowed_cpus();
  if (allowed.empty()) throw Failure(status::failed, "cannot learn the allowed CPUs");
  return allowed;
}

std::string describe_binding(int rank, const CpuList& cpus, const CpuList& allowed) {
  const CpuList& used = cpus.empty() ? allowed : cpus;
  return text("rank ", rank, cpus.empty() ? " is not bound, and may use" : " is bound to",
              used.size() == 1 ? " CPU " : " CPUs ", describe_numbers(used));
}

}  // namespace

LocalHost::LocalHost(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
                     InputSource input_source)
    : loop_(loop),
      events_(events),
      inheritance_(inheritance),
      input_source_(std::move(input_source)),
      nothing_(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null")),
      watch_number_(checked(fcntl(nothing_.get(), F_DUPFD_CLOEXEC, 0), "open /dev/null")),
      child_watch_(loop, signal_set({SIGCHLD}), [this](int) { reap(); }),
      reconnect_listener_(loop,
                          [this](ProcessId process, Descriptor pmi, Descriptor watch) {
                            if (!channels_.contains(process)) return;
                            channel_to(process, Channel::pmi).replace(std::move(pmi));
                            channel_to(process, Channel::watch).replace(std::move(watch));
                          }),
      memory_folder_(text("/dev/shm/tagline-", random_digits(16))) {}

LocalHost::~LocalHost() {
  channels_.clear();  // The search for descendants needs a descriptor, and none may be free.
  kill_descendants();
  std::error_code ignored;
  fs::remove_all(memory_folder_, ignored);
}

void LocalHost::survey(const Words& hosts, const BindingPolicy& policy) {
  Room room;
  try {
    room = room_for(policy, job_cpus(policy, own_cpus()));
  } catch (const Failure& failure) {
    room.failure = failure.what();
  }
  for (const std::string& host : hosts) events_.surveyed(host, room);
}

void LocalHost::start(const HostPlan& plan) {
  try {
    start_all(plan);
  } catch (const Failure& failure) {
    Processes unstarted = plan.ids();
    std::erase_if(unstarted, [&](ProcessId id) { return channels_.contains(id); });
    events_.start_failed(unstarted, failure.status(), failure.what());
    reap();
  }
}

void LocalHost::start_all(const HostPlan& plan) {
  const CpuList allowed = own_cpus();
  const CpuList cpus = job_cpus(plan.binding, allowed);
  const int usable = std::min(static_cast<int>(cpus.size()), cpu_quota());
  const int count = static_cast<int>(plan.processes.size());
  const std::vector<SpawnRequest> programs = prepare_programs(plan, usable, memory_folder_);
  const std::vector<CpuList> bindings = plan_binding(plan.binding, count, cpus, usable);
  std::vector<RankVariables> variables;
  variables.reserve(programs.size());
  for (const SpawnRequest& program : programs) variables.emplace_back(plan, program.path);
  for (int i = 0; i < count; ++i) {
    const ProcessPlan& process = plan.processes[i];
    SpawnRequest request = programs[process.program];
    request.cpus = bindings[i].empty() && cpus != allowed ? cpus : bindings[i];
    if (plan.report_bindings) events_.logged(describe_binding(process.rank, request.cpus, allowed));
    append(request.environment, variables[process.program].of(process.rank, i));
    start_one(plan, process, std::move(request));
  }
}

void LocalHost::start_one(const HostPlan& plan, const ProcessPlan& process, SpawnRequest request) {
  DescriptorPair output = plan.output_is_terminal ? make_terminal() : make_pipe();
  DescriptorPair error = make_pipe();
  DescriptorPair pmi = make_sockets();
  DescriptorPair watch = make_sockets();
  // Where it can, the rank that reads gets the real standard input, so that nothing is read ahead.
  const Descriptor input = process.reads_input && input_source_ ? input_source_() : Descriptor();
  if (input) request.redirections.push_back({input.get(), STDIN_FILENO});
  if (!process.reads_input) request.redirections.push_back({nothing_.get(), STDIN_FILENO});
  request.redirections.push_back({output.theirs.get(), STDOUT_FILENO});
  request.redirections.push_back({error.theirs.get(), STDERR_FILENO});
  request.redirections.push_back({pmi.theirs.get(), nothing_.get()});
  append(request.environment,
         {text("PMI_FD=", nothing_.get()), text("TAGLINE_JOB_SOCKET=", inode_of(pmi.theirs))});
  request.redirections.push_back({watch.theirs.get(), watch_number_.get()});
  request.environment.push_back(
      text("TAGLINE_JOB_WATCH=", watch_number_.get(), ":", inode_of(watch.theirs)));
  request.environment.push_back(reconnect_listener_.add_process(
      process.id, {text(nothing_.get()), text(process.rank), text(plan.job_size)}));
  const Environment& given = plan.programs[process.program].environment;
  if (!value_of(given, "TAGLINE_PROFILE").empty() || !value_of(given, "TAGLINE_TRACE").empty())
    request.environment.push_back(records_.add_process(process.id));
  const pid_t pid = spawn(request, inheritance_);
  connect(process.id, Channel::output, std::move(output.ours));
  connect(process.id, Channel::error, std::move(error.ours));
  connect(process.id, Channel::pmi, std::move(pmi.ours));
  connect(process.id, Channel::watch, std::move(watch.ours));
  running_[pid] = process.id;
  groups_[process.id] = pid;
}

void LocalHost::connect(ProcessId process, Channel channel, Descriptor descriptor) {
  const auto receive = [this, process, channel](std::string_view bytes) {
    bytes.empty() ? events_.closed(process, channel) : events_.received(process, channel, bytes);
  };
  auto& connection = channels_[process][static_cast<int>(channel)];
  connection =
      std::make_unique<ProcessChannel>(loop_, std::move(descriptor), !is_printed(channel), receive);
  if (output_held_ && is_printed(channel)) connection->hold(true);
}

void LocalHost::send(ProcessId process, Channel channel, std::string_view bytes) {
  channel_to(process, channel).send(bytes);
}

void LocalHost::hold_output(bool held) {
  output_held_ = held;
  for (const auto& [process, channels] : channels_) {
    for (const Channel channel : {Channel::output, Channel::error}) {
      if (const auto& connection = channels[static_cast<int>(channel)]) connection->hold(held);
    }
  }
}

std::set<pid_t> LocalHost::process_groups() const {
  std::set<pid_t> groups;
  for (const auto& [pid, process] : running_) groups.insert(pid);
  for (const pid_t child : children()) groups.insert(getpgid(child));
  std::erase_if(groups, [](pid_t group) { return group <= 1 || group == getpgrp(); });
  return groups;
}

void LocalHost::signal(int signal) {
  for (const pid_t group : process_groups()) killpg(group, signal);
}

// One by one, since the signal would kill the script around a rank that catches it.
void LocalHost::signal_if_caught(int signal) {
  std::vector<pid_t> catchers = descendants();
  std::erase_if(catchers, [&](pid_t process) { return !catches(process, signal); });
  for (const pid_t process : catchers) ::kill(process, signal);
  if (catchers.empty()) events_.signal_not_caught();
}

// Whoever gets the signal, does not ignore it and yet lives on has caught it. A handler may well
// begin by ignoring it, so that is looked at first.
void LocalHost::terminate(Duration grace) {
  const std::set<pid_t> groups = process_groups();
  std::vector<pid_t> catchers = descendants();
  std::erase_if(catchers, [&](pid_t process) {
    return !groups.contains(getpgid(process)) || ignores(process, SIGTERM);
  });
  signal(SIGTERM);
  signal(SIGCONT);  // A stopped process would not act on it.
  loop_.after(grace, [this, catchers] { kill_after(catchers); });
}

void LocalHost::kill_after(std::vector<pid_t> catchers) {
  std::erase_if(catchers, [](pid_t process) { return !is_alive(process); });
  if (catchers.empty()) return kill();
  loop_.after(Duration(100), [this, catchers] { kill_after(catchers); });
}

void LocalHost::locate(const Processes& processes) {
  std::set<ProcessId> sought(processes.begin(), processes.end());
  std::set<pid_t> pids;
  for (const auto& [pid, process] : running_) {
    if (sought.contains(process)) pids.insert(pid);
  }
  for (const auto& [pid, where] : locate_programs(pids)) {
    sought.erase(running_.at(pid));
    events_.located(running_.at(pid), where);
  }
  for (const ProcessId process : sought) events_.located(process, {});
}

void LocalHost::kill_only(const Processes& processes) {
  const std::set<pid_t> own_groups = process_groups();
  for (const ProcessId process : processes) {
    const auto leader = groups_.find(process);
    if (leader == groups_.end() || !own_groups.contains(leader->second)) continue;
    killpg(leader->second, SIGKILL);
    if (running_.contains(leader->second))
      ::kill(leader->second, SIGKILL);  // It may have left its group.
  }
}

void LocalHost::kill() {
  signal(SIGKILL);
  running_.clear();
  kill_descendants();
  for (const auto& [process, channels] : channels_) {
    for (const auto& connection : channels) {
      if (connection) connection->close();
    }
  }
  records_.collect_all();
  events_.emptied();
}

void LocalHost::reap() {
  int status = 0;
  pid_t pid = 0;
  std::vector<pid_t> killed;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (WIFSTOPPED(status)) {
      release_traced(pid, status);
      continue;
    }
    if (WIFSIGNALED(status)) killed.push_back(pid);
    const auto ended = running_.extract(pid);
    if (!ended) continue;  // An adopted orphan.
    for (const auto& connection : channels_.at(ended.mapped())) connection->process_exited();
    records_.collect(ended.mapped());
    events_.exited(ended.mapped(), WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)}
                                                       : Exit{.code = WEXITSTATUS(status)});
  }
  remove_segments_left_by(killed);
  if (pid < 0) kill();  // No child is left, so this only closes the connections.
}

}  // namespace tagline::launcher
