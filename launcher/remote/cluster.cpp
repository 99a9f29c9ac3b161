#include "launcher/remote/cluster.hpp"

#include <sys/wait.h>

#include "launcher/command/host_list.hpp"
#include "launcher/host/local_host.hpp"
#include "runtime/base/path.hpp"

namespace tagline::launcher {
namespace {

using Stage = RemoteHost::Stage;

// More handshakes at once would only slow each other down, until some ran out of time.
constexpr int most_connecting = 32;

// Each part holds only the programs that run there, since another may name a missing file.
std::map<std::string, HostPlan> parts_by_host(const HostPlan& plan) {
  HostPlan common = plan;
  common.programs.clear();
  common.processes.clear();
  std::map<std::string, HostPlan> parts;
  std::map<std::pair<std::string, int>, int> numbers;
  for (ProcessPlan process : plan.processes) {
    HostPlan& part = parts.try_emplace(process.host, common).first->second;
    const auto [number, is_new] = numbers.try_emplace({process.host, process.program},
                                                      static_cast<int>(part.programs.size()));
    if (is_new) part.programs.push_back(plan.programs[process.program]);
    process.program = number->second;
    part.processes.push_back(std::move(process));
  }
  return parts;
}

}  // namespace

Cluster::Cluster(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
                 const HostOptions& options)
    : loop_(loop),
      events_(events),
      inheritance_(inheritance),
      options_(options),
      child_watch_(loop, signal_set({SIGCHLD}), [this](int) { reap(); }),
      input_relay_(loop, [this](std::string_view bytes) { input_.supply(bytes); }),
      input_([this] { input_relay_.request(); }, [this] { input_relay_.cancel(); }) {}

void Cluster::survey(const Words& hosts, const BindingPolicy& policy) {
  for (const std::string& name : hosts) host_named(name).survey({name}, policy);
  review_soon();
}

void Cluster::start(const HostPlan& plan) {
  for (auto& [name, part] : parts_by_host(plan)) {
    if (const auto own = options_.details.find(host_key(name)); own != options_.details.end()) {
      const auto& [binding, interface, ssh_port] = own->second;
      if (binding && !plan.is_spawned) part.binding = *binding;
      if (!interface.empty()) part.interface = interface;
    }
    RemoteHost& host = host_named(name);
    for (const ProcessPlan& process : part.processes) by_process_[process.id] = &host;
    host.start(part);
  }
  review_soon();
}

RemoteHost& Cluster::host_named(const std::string& name) {
  RemoteHost*& host = by_name_[name];
  if (host && host->stage() < Stage::dismissed) return *host;
  host = &hosts_.emplace_back(
      loop_, events_, name,
      route_to(name, options_, real_path("/proc/self/exe"), gpus_for_srun(name)), input_,
      [this] { review_soon(); });
  if (output_held_) host->hold_output(true);
  return *host;
}

std::optional<int> Cluster::gpus_for_srun(const std::string& name) {
  if (options_.launcher != Launcher::slurm || is_this_host(name)) return std::nullopt;
  if (!gpu_counts_) {
    const Environment environment = current_environment();
    const bool are_needed = steps_need_gpu_counts(environment);
    gpu_counts_ = are_needed ? ask_for_gpu_counts(environment, inheritance_) : GpuCounts{};
    if (are_needed && gpu_counts_->empty()) {
      events_.logged(
          "warning: scontrol does not say which GPUs the job has, so ranks may lack some; "
          "ask Slurm for them with --gpus-per-node");
    }
  }
  const auto found = gpu_counts_->find(host_key(name));
  return found == gpu_counts_->end() ? std::nullopt : std::optional(found->second);
}

void Cluster::send(ProcessId process, Channel channel, std::string_view bytes) {
  by_process_.at(process)->send(process, channel, bytes);
}

void Cluster::hold_output(bool held) {
  output_held_ = held;
  for (RemoteHost& host : hosts_) host.hold_output(held);
}

void Cluster::signal(int signal) {
  if (signal == SIGSTOP || signal == SIGCONT) input_relay_.pause(signal == SIGSTOP);
  for (RemoteHost& host : hosts_) host.signal(signal);
}

void Cluster::signal_if_caught(int signal) {
  for (RemoteHost& host : hosts_) host.signal_if_caught(signal);
}

void Cluster::terminate(Duration grace) {
  for (RemoteHost& host : hosts_) host.terminate(grace);
}

std::map<RemoteHost*, Processes> Cluster::by_host(const Processes& processes) const {
  std::map<RemoteHost*, Processes> parts;
  for (const ProcessId process : processes) parts[by_process_.at(process)].push_back(process);
  return parts;
}

void Cluster::locate(const Processes& processes) {
  for (const auto& [host, part] : by_host(processes)) host->locate(part);
}

void Cluster::kill_only(const Processes& processes) {
  for (const auto& [host, part] : by_host(processes)) host->kill_only(part);
}

void Cluster::kill() {
  for (RemoteHost& host : hosts_) host.kill();
}

void Cluster::reap() {
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
    const auto host = std::ranges::find(hosts_, child, &RemoteHost::starter);
    if (host != hosts_.end()) host->starter_exited(status);
  }
}

void Cluster::review_soon() {
  if (!std::exchange(review_is_due_, true)) loop_.after({}, [this] { review(); });
}

// Agents stay until all hosts are empty, because any rank may ask for more processes anywhere.
void Cluster::review() {
  review_is_due_ = false;
  auto room = most_connecting - std::ranges::count(hosts_, Stage::connecting, &RemoteHost::stage);
  for (RemoteHost& host : hosts_) {
    if (host.stage() == Stage::waiting && room-- > 0) host.connect(inheritance_, options_.timeout);
  }
  if (!std::ranges::all_of(hosts_, &RemoteHost::is_empty)) return;
  for (RemoteHost& host : hosts_) host.dismiss();
  const auto is_gone = [](const RemoteHost& host) { return host.stage() == Stage::gone; };
  if (std::ranges::all_of(hosts_, is_gone)) events_.emptied();
}

std::unique_ptr<Host> make_host(EventLoop& loop, HostEvents& events, const Inheritance& inheritance,
                                const Options& options) {
  if (!options.hosts.need_agents) return std::make_unique<LocalHost>(loop, events, inheritance);
  return std::make_unique<Cluster>(loop, events, inheritance, options.hosts);
}

}  // namespace tagline::launcher
