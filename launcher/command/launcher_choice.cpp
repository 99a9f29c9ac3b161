#include "launcher/command/launcher_choice.hpp"

#include "launcher/command/allocation.hpp"
#include "launcher/command/host_list.hpp"
#include "runtime/base/path.hpp"

namespace tagline::launcher {
namespace {

struct Scheduler {
  Launcher launcher;
  const char* names;
};

// Slurm comes first, because it can set the variables of PBS too.
constexpr Scheduler schedulers[] = {{Launcher::slurm, "slurm srun"},
                                    {Launcher::pbs, "pbs"},
                                    {Launcher::lsf, "lsf blaunch"},
                                    {Launcher::grid_engine, "sge qrsh"}};

const Scheduler* scheduler_named(const Given& name) {
  const auto* found = std::ranges::find_if(schedulers, [&](const Scheduler& scheduler) {
    return is_among(name.value, scheduler.names);
  });
  return found == std::end(schedulers) ? nullptr : found;
}

Words words_in(const std::string& command) {
  Words words = split(command, ' ');
  std::erase(words, "");
  return words;
}

// Empty if none of the directories has it.
std::string find_in(const Words& directories, const char* program) {
  for (const std::string& directory : directories) {
    const fs::path path = fs::path(directory) / program;
    if (path.is_absolute() && path_exists(path)) return path;
  }
  return "";
}

Words command_of(Launcher launcher, const Environment& inherited) {
  if (launcher == Launcher::slurm) return {"srun"};
  if (launcher == Launcher::lsf) return {"blaunch"};
  Words directories = split(value_of(inherited, "PATH"), ':');
  if (launcher == Launcher::grid_engine) {
    // A job's PATH often lacks Grid Engine's own programs.
    directories.push_back(value_of(inherited, "SGE_ROOT") + "/bin/" + value_of(inherited, "ARC"));
    const std::string qrsh = find_in(directories, "qrsh");
    return {qrsh.empty() ? "qrsh" : qrsh};
  }
  // pbs_tmrsh and pbsdsh connect no standard input or output, so they cannot carry a link. But
  // pbs_attach makes what ssh has started a part of the job.
  const std::string attach = launcher == Launcher::pbs ? find_in(directories, "pbs_attach") : "";
  const std::string job = value_of(inherited, "PBS_JOBID");
  return attach.empty() || job.empty() ? Words{} : Words{attach, "-j", job, "--"};
}

HostList find_allocation(const Given& named, const Environment& inherited, Launcher& launcher) {
  if (named.value == "user") return {};
  if (named && !scheduler_named(named)) named.refuse("user, slurm, pbs, lsf or sge");
  for (const Scheduler& scheduler : schedulers) {
    if (named && scheduler_named(named) != &scheduler) continue;
    HostList hosts = allocation_of(scheduler.launcher, inherited);
    if (hosts.empty()) continue;
    launcher = scheduler.launcher;
    return hosts;
  }
  if (named) named.refuse("it only inside an allocation of that scheduler");
  return {};
}

}  // namespace

HostList choose_launcher(const LauncherRequest& request, const Environment& inherited,
                         HostOptions& options) {
  HostList allocation = find_allocation(request.scheduler, inherited, options.launcher);
  for (const HostSlots& node : allocation) options.allocated[host_key(node.name)] = node.name;

  const Given& name = request.name;
  Words command = words_in(request.command.value);
  if (request.command && command.empty()) request.command.refuse("a command");
  const Words own_ssh = words_in(value_of(inherited, "TAGLINE_SSH"));
  options.is_launcher_named = static_cast<bool>(name);
  if (const Scheduler* scheduler = scheduler_named(name)) {
    options.launcher = scheduler->launcher;
  } else if (name.value == "fork") {
    options.launcher = Launcher::fork;
  } else if (name && !is_among(name.value, "ssh rsh")) {
    name.refuse("ssh, rsh, fork, slurm, pbs, lsf or sge");
  } else if (name || !command.empty() || !own_ssh.empty()) {
    options.launcher = Launcher::ssh;
  }

  // Open MPI's parameter may list alternatives, as in "ssh : rsh".
  options.ssh = words_in(request.ssh.value.substr(0, request.ssh.value.find(" : ")));
  if (!own_ssh.empty()) options.ssh = own_ssh;
  if (options.ssh.empty() || name.value == "rsh")
    options.ssh = {name.value == "rsh" ? "rsh" : "ssh"};
  options.scheduler_command = command_of(options.launcher, inherited);
  const bool uses_ssh = options.launcher == Launcher::ssh || options.launcher == Launcher::pbs;
  Words& starter = uses_ssh ? options.ssh : options.scheduler_command;
  if (!command.empty()) starter = std::move(command);
  append(starter, words_in(request.arguments.value));
  append(options.ssh, words_in(request.ssh_arguments.value));
  return allocation;
}

}  // namespace tagline::launcher
