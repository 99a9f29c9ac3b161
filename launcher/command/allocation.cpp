#include "launcher/command/allocation.hpp"

#include <optional>
#include <utility>

#include "launcher/command/host_list.hpp"
#include "launcher/command/node_list.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

// "4(x2),3" is 4, 4 and 3. Nothing unless there is one count for each host.
std::optional<HostList> with_counts(const Words& names, const std::string& counts) {
  HostList hosts;
  for (const std::string& item : split(counts, ',')) {
    const std::size_t open = item.ends_with(')') ? item.find("(x") : std::string::npos;
    const auto count = parse_integer(item.substr(0, open)).value_or(0);
    auto times = open == std::string::npos
                     ? 1
                     : parse_integer(item.substr(open + 2, item.size() - open - 3)).value_or(0);
    if (count < 1 || count > most_ranks || times < 1) return std::nullopt;
    if (times > std::ssize(names) - std::ssize(hosts)) return std::nullopt;
    while (times-- > 0) hosts.push_back({names[hosts.size()], static_cast<int>(count)});
  }
  return hosts.size() == names.size() ? std::optional(hosts) : std::nullopt;
}

// Nothing unless it is a host's name and its slots.
std::optional<HostSlots> counted_host(const std::string& name, const std::string& slots) {
  const auto count = parse_integer(slots).value_or(0);
  if (!is_host_name(name) || count < 1 || count > most_ranks) return std::nullopt;
  return HostSlots{name, static_cast<int>(count)};
}

// Only the job's first host has the file, and a rank on another may run an mpiexec too.
std::string allocation_file(const Environment& environment, const char* variable) {
  const std::string path = value_of(environment, variable);
  return is_part_of_parallel_job(environment) && !path_exists(path) ? "" : path;
}

// A line for each slot.
HostList hosts_in_file(const Environment& environment, const char* variable) {
  const std::string path = allocation_file(environment, variable);
  if (path.empty()) return {};
  return parse_host_file(read_text_file(path, text(variable, " file").c_str()), path);
}

// "a 4 b 2".
HostList lsf_allocation(const Environment& environment) {
  const std::string list = value_of(environment, "LSB_MCPU_HOSTS");
  const Words words = words_of_line(list);
  if (words.empty()) {
    HostList hosts = hosts_in_file(environment, "LSB_DJOB_HOSTFILE");
    const Words names = words_of_line(value_of(environment, "LSB_HOSTS"));
    return hosts.empty() && !names.empty() ? parse_host_option(join(names, ',')) : hosts;
  }
  HostList hosts;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const auto host = counted_host(words[i], i + 1 < words.size() ? words[i + 1] : "");
    if (!host) throw Failure(status::usage, "LSB_MCPU_HOSTS=", excerpt(list), " is not valid");
    hosts.push_back(*host);
  }
  return hosts;
}

// Lines of a host, its slots, a queue and a range of processors.
HostList grid_engine_allocation(const Environment& environment) {
  const std::string path = allocation_file(environment, "PE_HOSTFILE");
  if (path.empty()) return {};
  HostList hosts;
  int number = 0;
  for (const std::string& line : lines_of(read_text_file(path, "PE_HOSTFILE file"))) {
    ++number;
    const Words words = words_of_line(line);
    if (words.empty()) continue;
    const auto host = counted_host(words[0], words.size() > 1 ? words[1] : "");
    if (!host) {
      throw Failure(status::usage, path, ":", number, ": '", excerpt(line),
                    "' is not valid: a line of PE_HOSTFILE starts with a host and its slots");
    }
    hosts.push_back(*host);
  }
  if (hosts.empty()) throw Failure(status::usage, "PE_HOSTFILE=", path, " names no host");
  return hosts;
}

}  // namespace

HostList slurm_allocation(const Environment& environment) {
  const std::string list = value_of(environment, "SLURM_JOB_NODELIST");
  if (list.empty() || !environment.contains("SLURM_JOB_ID")) return {};
  const Words names = expand_node_list(list);
  if (names.empty()) throw Failure(status::usage, "SLURM_JOB_NODELIST=", list, " is not valid");
  // Within a step, the tasks are the step's, which may cover fewer hosts.
  for (const char* counts : {"SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"}) {
    if (auto hosts = with_counts(names, value_of(environment, counts))) return *std::move(hosts);
  }
  throw Failure(status::usage, "neither SLURM_TASKS_PER_NODE nor SLURM_JOB_CPUS_PER_NODE fits ",
                "SLURM_JOB_NODELIST=", list);
}

HostList allocation_of(Launcher scheduler, const Environment& environment) {
  switch (scheduler) {
    case Launcher::slurm: return slurm_allocation(environment);
    case Launcher::pbs: return hosts_in_file(environment, "PBS_NODEFILE");
    case Launcher::lsf: return lsf_allocation(environment);
    case Launcher::grid_engine: return grid_engine_allocation(environment);
    default: return {};
  }
}

bool is_part_of_parallel_job(const Environment& environment) {
  const auto counts_several = [&](const char* variable) {
    return parse_integer(value_of(environment, variable)).value_or(1) > 1;
  };
  return environment.contains("TAGLINE_JOB_SOCKET") || counts_several("SLURM_STEP_NUM_TASKS") ||
         counts_several("PMI_SIZE") || counts_several("OMPI_COMM_WORLD_SIZE");
}

}  // namespace tagline::launcher
