#include "launcher/remote/route.hpp"

#include <cctype>

#include "launcher/command/host_list.hpp"
#include "launcher/host/substitution.hpp"
#include "launcher/remote/agent.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

constexpr std::string_view login_variables =
    "HOST HOSTNAME SSH_AUTH_SOCK SSH_CLIENT SSH_CONNECTION SSH_TTY XDG_RUNTIME_DIR XDG_SESSION_ID "
    "DBUS_SESSION_BUS_ADDRESS";
constexpr std::string_view node_variables =
    "HOSTNAME SLURMD_NODENAME SLURM_NODEID SLURM_CPUS_ON_NODE SLURM_TOPOLOGY_ADDR SLURM_JOB_GPUS "
    "SLURM_GPUS_ON_NODE CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL";
// With these, srun would change the bytes of the link, or the shape of its one task.
constexpr std::string_view srun_defaults =
    "SLURM_LABELIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE SLURM_DISTRIBUTION "
    "SLURM_HOSTFILE SLURM_NTASKS_PER_NODE SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK "
    "SLURM_TRES_PER_TASK SLURM_CPU_BIND";
// With these it would ask for the whole job's GPUs on one node, or for only one task's.
constexpr std::string_view srun_gpu_defaults =
    "SLURM_GPUS SLURM_GPUS_PER_TASK SLURM_GPUS_PER_SOCKET SLURM_NTASKS_PER_GPU "
    "SLURM_NTASKS_PER_TRES SLURM_CPUS_PER_GPU SLURM_GPU_BIND SLURM_TRES_BIND";

// In a form that sh, csh and fish all read back.
std::string remote_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || c == '/' || c == '.' || c == '_' || c == '-';
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string result = "'";
  for (const char c : word) {
    const bool needs_backslash = c == '\'' || c == '\\' || c == '!';
    result += needs_backslash ? std::string{'\'', '\\', c, '\''} : std::string{c};
  }
  return result + "'";
}

// The remote shell sees only the agent's path. Programs and their arguments travel over the link.
Words remote_words(Words words) {
  for (std::string& word : words) word = remote_word(word);
  return words;
}

Words through_ssh(const HostOptions& options, const std::string& host, const Words& agent) {
  Words ssh = options.ssh;
  const auto own = options.details.find(host_key(host));
  if (own != options.details.end() && own->second.ssh_port > 0) {
    append(ssh, {"-p", text(own->second.ssh_port)});
  }
  // The user's options come first, and so win. Nobody could answer a prompt.
  if (base_name(ssh.front()) == "ssh") append(ssh, {"-T", "-x", "-o", "BatchMode=yes", "--"});
  append(ssh, {host, text("exec ", join(remote_words(agent), ' '))});
  return ssh;
}

// The step gets all of the job's share of the node, so that the agent can bind the ranks.
Words through_srun(Words srun, const std::string& host, const Words& agent) {
  append(srun, split("--nodes=1 --ntasks=1 --whole --overlap --unbuffered --quiet --mpi=none "
                     "--chdir=/ --job-name=tagline-agent",
                     ' '));
  srun.push_back(text("--nodelist=", host));
  append(srun, agent);
  return srun;
}

void go_through_scheduler(Route& route, const HostOptions& options, const std::string& node,
                          std::optional<int> gpus, const Words& agent) {
  Words& command = route.starter.command = options.scheduler_command;
  route.host_variables = split(node_variables, ' ');
  switch (options.launcher) {
    case Launcher::slurm:
      if (gpus) command.push_back(text("--gpus=", *gpus));
      command = through_srun(command, node, agent);
      for (const std::string_view names : {srun_defaults, srun_gpu_defaults}) {
        for (const std::string& name : split(names, ' ')) route.starter.environment.erase(name);
      }
      return;
    case Launcher::pbs:
      append(command, agent);
      command = through_ssh(options, node, command);
      append(route.host_variables, split(login_variables, ' '));
      return;
    case Launcher::grid_engine:
      command.emplace_back("-inherit");
      append(route.host_variables, {"TMPDIR", "TMP"});  // They hold the name of the host's queue.
      [[fallthrough]];
    default: command.push_back(node); append(command, remote_words(agent));
  }
}

}  // namespace

Route route_to(const std::string& host, const HostOptions& options, const std::string& own_file,
               std::optional<int> gpus) {
  Route route{.starter = {.environment = current_environment()},
              .is_local = is_this_host(host) || options.launcher == Launcher::fork};
  route.inherits_input = route.is_local && !options.share_input;
  undo_substitution(route.starter.environment);
  Words agent{own_file};
  append(agent, AgentOptions{route.inherits_input, options.timeout}.to_arguments());
  const auto node = options.allocated.find(host_key(host));
  const bool is_allocated = node != options.allocated.end();
  if (route.is_local) {
    route.starter.command = agent;
  } else if (options.launcher != Launcher::ssh && (is_allocated || options.is_launcher_named)) {
    go_through_scheduler(route, options, is_allocated ? node->second : host, gpus, agent);
  } else {
    route.starter.command = through_ssh(options, host, agent);
    route.host_variables = split(login_variables, ' ');
  }
  return route;
}

}  // namespace tagline::launcher
