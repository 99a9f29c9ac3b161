#include "launcher/command/host_choice.hpp"

#include "launcher/command/allocation.hpp"
#include "launcher/command/host_list.hpp"
#include "launcher/command/launcher_choice.hpp"
#include "launcher/command/placement_policy.hpp"
#include "launcher/command/rank_file.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

// As in Open MPI, --host chooses among the hosts of a file that stands beside it.
HostList hosts_of(const Section& section, HostPool& pool) {
  HostList filed;
  for (const std::string& path : section.host_files) {
    const HostList more = read_host_file(path, &pool);
    filed.insert(filed.end(), more.begin(), more.end());
  }
  HostPool file_pool{merged(filed)};
  HostList named;
  for (const std::string& list : section.host_lists) {
    const HostList more = parse_host_option(list, filed.empty() ? &pool : &file_pool);
    named.insert(named.end(), more.begin(), more.end());
  }
  if (filed.empty() || named.empty()) return named.empty() ? filed : named;
  named = merged(named);
  for (HostSlots& host : named) {
    const auto line = std::ranges::find_if(file_pool.hosts, [&](const HostSlots& other) {
      return host_key(other.name) == host_key(host.name);
    });
    if (line == file_pool.hosts.end()) {
      throw Failure(status::usage, "--host ", host.name, " is not in the host file");
    }
    const int slots = host.has_slots ? host.slots : line->slots;
    host = *line;
    host.slots = slots;
  }
  return named;
}

class HostChooser {
 public:
  HostChooser(CommandLine& line, const Environment& inherited)
      : line_(line),
        inherited_(inherited),
        hosts_(line.options.hosts),
        policy_(settle_placement(line.placement, line.options.warnings)) {}

  void choose();

 private:
  void read_lists();
  void follow_lines();
  void follow_rank_file();
  void follow_rank_map();
  void settle(HostList& list);
  void count_ranks();

  CommandLine& line_;
  const Environment& inherited_;
  HostOptions& hosts_;
  PlacementPolicy policy_;
  bool has_list_ = false;
};

void HostChooser::choose() {
  line_.options.binding = policy_.binding;
  line_.options.interface = line_.launcher.interface.value;
  hosts_.mapping = policy_.mapping;
  hosts_.ranking = policy_.ranking;
  hosts_.survey = policy_.survey;
  read_lists();
  // With nothing said of its slots, this host has as many as its cores allow.
  const auto has_hosts = [](const Section& section) { return !section.program.hosts.empty(); };
  if (hosts_.survey != Survey::none &&
      policy_.binding.overload == BindingPolicy::Overload::refuse && policy_.ranks_per_host == 0 &&
      !has_list_ && std::ranges::none_of(line_.sections, has_hosts)) {
    hosts_.survey = Survey::sets_slots;
  }
  if (policy_.is_sequential) follow_lines();
  if (!policy_.rank_file.empty()) follow_rank_file();
  settle(hosts_.list);
  for (Section& section : line_.sections) {
    if (!section.program.hosts.empty()) settle(section.program.hosts);
  }
  if (line_.placement.rank_map) follow_rank_map();
  for (const std::string& host : hosts_.sequence) {
    if (policy_.avoids_this_host && is_this_host(host)) {
      throw Failure(status::usage, "a rank is to run on ", host, ", which --nolocal forbids");
    }
    hosts_.need_agents |= !is_this_host(host);
  }
  count_ranks();
  // Without agents there is only this host, so what is said of it holds for the job.
  if (const auto own = hosts_.details.find("localhost");
      own != hosts_.details.end() && !hosts_.need_agents) {
    line_.options.binding = own->second.binding.value_or(policy_.binding);
    if (!own->second.interface.empty()) line_.options.interface = own->second.interface;
  }
}

void HostChooser::read_lists() {
  HostPool pool{choose_launcher(line_.launcher, inherited_, hosts_)};
  HostList list = is_part_of_parallel_job(inherited_) ? HostList{} : pool.hosts;
  const Given& file = line_.launcher.default_host_file;
  const bool names_hosts = !line_.all.host_lists.empty() || !line_.all.host_files.empty();
  if (file && (!names_hosts || path_exists(file.value))) {
    list = pool.hosts = read_host_file(file.value, &pool);
  }
  pool.hosts = merged(pool.hosts);
  if (HostList named = hosts_of(line_.all, pool); !named.empty()) list = std::move(named);
  if (pool.hosts.empty()) pool.hosts = merged(list);
  for (Section& section : line_.sections) section.program.hosts = hosts_of(section, pool);
  has_list_ = !list.empty();
  if (has_list_) hosts_.list = std::move(list);
}

void HostChooser::follow_lines() {
  if (!has_list_) line_.placement.map_by.back().refuse("it with a host file");
  for (const HostSlots& host : hosts_.list) hosts_.sequence.push_back(host.name);
}

void HostChooser::follow_rank_file() {
  const std::string& path = policy_.rank_file;
  HostList named;
  for (RankPlace& place : parse_rank_file(read_text_file(path, "rank file"), path,
                                          policy_.rank_file_unit, merged(hosts_.list))) {
    hosts_.sequence.push_back(place.host);
    named.push_back({place.host});
    if (policy_.binding.kind == BindingPolicy::Kind::none) continue;
    std::optional<BindingPolicy>& binding = hosts_.details[host_key(place.host)].binding;
    if (!binding) binding = policy_.binding;
    binding->kind = BindingPolicy::Kind::listed;
    binding->lists.push_back(std::move(place.cpus));
  }
  if (!std::exchange(has_list_, true)) hosts_.list = std::move(named);
}

void HostChooser::follow_rank_map() {
  const Given& map = line_.placement.rank_map;
  for (const std::string& word : map.value.empty() ? Words{""} : split(map.value, ',')) {
    const auto number = parse_integer(word).value_or(-1);
    if (number < 0 || number >= std::ssize(hosts_.list)) {
      map.refuse(text("a host's number for each rank, from 0 to ", hosts_.list.size() - 1));
    }
    hosts_.sequence.push_back(hosts_.list[number].name);
  }
}

void HostChooser::settle(HostList& list) {
  list = merged(list);
  if (policy_.avoids_this_host) {
    std::erase_if(list, [](const HostSlots& host) { return is_this_host(host.name); });
    if (list.empty()) throw Failure(status::usage, "--nolocal leaves no host to run on");
  }
  for (HostSlots& host : list) {
    if (policy_.ranks_per_host > 0) host.slots = policy_.ranks_per_host;
    if (policy_.keeps_to_slots && hosts_.survey != Survey::sets_slots) {
      const bool has_slots = has_list_ || policy_.ranks_per_host > 0 || &list != &hosts_.list;
      const int slots = has_slots ? host.slots : usable_cpu_count();
      host.max_slots = host.max_slots > 0 ? std::min(host.max_slots, slots) : slots;
    }
    hosts_.need_agents |= !is_this_host(host.name);
    if (host.binding.empty() && host.interface.empty() && host.ssh_port == 0) continue;
    HostDetails& details = hosts_.details[host_key(host.name)];
    details.interface = host.interface;
    details.ssh_port = host.ssh_port;
    if (host.binding.empty()) continue;
    const Given binding{text("host ", host.name, ": binding"), host.binding};
    if (!policy_.rank_file.empty()) binding.conflict_with({"the rank file", policy_.rank_file});
    details.binding = binding_of_host(line_.placement, binding);
  }
}

void HostChooser::count_ranks() {
  int slots = 0;
  for (const HostSlots& host : hosts_.list) {
    const int usable = host.max_slots > 0 ? std::min(host.slots, host.max_slots) : host.slots;
    slots = std::min(slots + usable, most_ranks + 1);
  }
  if (line_.options.universe_size == 0 && has_list_) line_.options.universe_size = slots;
  for (const Section& section : line_.sections) {
    if (hosts_.sequence.empty() || section.program.hosts.empty()) continue;
    throw Failure(status::usage, "a program cannot have hosts of its own when a rank file, ",
                  "-rankmap or --map-by seq places each rank");
  }
  Section& first = line_.sections.front();
  if (line_.sections.size() > 1 || first.has_count) return;
  first.program.count = hosts_.sequence.empty() ? slots : static_cast<int>(hosts_.sequence.size());
  line_.options.fills_room = hosts_.survey != Survey::none && hosts_.sequence.empty();
}

}  // namespace

void choose_hosts(CommandLine& line, const Environment& inherited) {
  HostChooser(line, inherited).choose();
}

}  // namespace tagline::launcher
