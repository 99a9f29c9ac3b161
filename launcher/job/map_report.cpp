#include "launcher/job/map_report.hpp"

#include <map>

#include "launcher/host/cpus.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {

Words describe_allocation(const HostList& hosts) {
  Words lines;
  for (const HostSlots& host : hosts) {
    lines.push_back(text("host ", host.name, " has ", host.slots,
                         host.slots == 1 ? " slot" : " slots",
                         host.max_slots > 0 ? text(", and takes at most ", host.max_slots) : ""));
  }
  return lines;
}

Words describe_map(const HostPlan& plan) {
  std::map<std::pair<int, std::string>, std::vector<int>> groups;
  for (const ProcessPlan& process : plan.processes) {
    groups[{process.program, process.host}].push_back(process.rank);
  }
  Words lines;
  for (const ProcessPlan& process : plan.processes) {
    const std::vector<int>& ranks = groups.at({process.program, process.host});
    if (ranks.front() != process.rank) continue;
    lines.push_back(text("host ", process.host, " runs ", ranks.size() == 1 ? "rank " : "ranks ",
                         describe_numbers(ranks), " (", plan.programs[process.program].command[0],
                         ")"));
  }
  return lines;
}

}  // namespace tagline::launcher
