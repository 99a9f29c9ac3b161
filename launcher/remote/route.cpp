#include "launcher/remote/route.hpp"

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
    "CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL";
// With these, srun would change the bytes of the link, or the shape of its one task.
constexpr std::string_view srun_defaults =
    "SLURM_LABELIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE SLURM_DISTRIBUTION "
    "SLURM_HOSTFILE SLURM_NTASKS_PER_NODE SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK "
    "SLURM_TRES_PER_TASK "
    "SLURM_CPU_BIND";

// In a form that sh, csh and fish all read back.
std::string remote_word(const std::string& word) {
  std::string result = "'";
  for (const char c : word) {
    const bool needs_backslash = c == '\'' || c == '\\' || c == '!';
    result += needs_backslash ? std::string{'\'', '\\', c, '\''} : std::string{c};
  }
  return result + "'";
}

// The remote shell sees only the agent's path. Programs and their arguments travel over the link.
Words through_ssh(Words ssh, const std::string& host, const Words& agent) {
  // The user's options come first, and so win. Nobody could answer a prompt.
  if (base_name(ssh.front()) == "ssh") append(ssh, {"-T", "-x", "-o", "BatchMode=yes", "--"});
  Words command{"exec"};
  for (const std::string& word : agent) command.push_back(remote_word(word));
  append(ssh, {host, join(command, ' ')});
  return ssh;
}

// The step gets all of the job's share of the node, so that the agent can bind the ranks.
Words through_srun(const std::string& host, const Words& agent) {
  Words srun = split(
      "srun --nodes=1 --ntasks=1 --whole --overlap --unbuffered --quiet --mpi=none --chdir=/ "
      "--job-name=tagline-agent",
      ' ');
  srun.push_back(text("--nodelist=", host));
  append(srun, agent);
  return srun;
}

}  // namespace

Route route_to(const std::string& host, const HostOptions& options, const std::string& own_file) {
  Route route{.starter = {.environment = current_environment()}, .is_local = is_this_host(host)};
  undo_substitution(route.starter.environment);
  Words agent{own_file};
  append(agent, AgentOptions{route.is_local, options.timeout}.to_arguments());
  if (route.is_local) {
    route.starter.command = agent;
  } else if (const auto node = options.slurm_nodes.find(host_key(host));
             node != options.slurm_nodes.end()) {
    route.starter.command = through_srun(node->second, agent);
    route.host_variables = split(node_variables, ' ');
    for (const std::string& name : split(srun_defaults, ' ')) route.starter.environment.erase(name);
  } else {
    route.starter.command = through_ssh(options.ssh, host, agent);
    route.host_variables = split(login_variables, ' ');
  }
  return route;
}

}  // namespace tagline::launcher
