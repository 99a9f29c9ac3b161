#include "launcher/job/mapper.hpp"

#include <queue>
#include <tuple>

#include "launcher/command/host_list.hpp"
#include "runtime/base/machine.hpp"

namespace tagline::launcher {

Words Mapper::place(const std::vector<Program>& programs) {
  Words names;
  for (const Program& program : programs) {
    append(names, place_one(program.count, program.hosts.empty() ? options_.list : program.hosts));
  }
  return names;
}

// When all slots are taken, another round begins. A block mapping spreads such extra ranks evenly,
// and still keeps neighbouring ranks together.
Words Mapper::place_one(int count, const HostList& hosts) {
  std::vector<Use*> uses;
  for (const HostSlots& host : hosts) uses.push_back(&use_of(host.name));

  using Turn = std::tuple<int, int, std::size_t>;  // Round, lap within it, and host.
  const auto next_turn = [&](std::size_t host) {
    const auto [round, taken] = std::div(uses[host]->ranks, hosts[host].slots);
    const bool takes_laps =
        options_.mapping == Mapping::cyclic || (options_.mapping == Mapping::block && round > 0);
    return Turn(round, takes_laps ? taken : 0, host);
  };
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (std::size_t host = 0; host < hosts.size(); ++host) turns.push(next_turn(host));

  std::vector<std::size_t> chosen(count);
  for (std::size_t& host : chosen) {
    host = std::get<2>(turns.top());
    turns.pop();
    ++uses[host]->ranks;
    turns.push(next_turn(host));
  }
  if (options_.mapping == Mapping::block) std::ranges::sort(chosen);

  Words names;
  for (const std::size_t host : chosen) names.push_back(uses[host]->name);
  return names;
}

Mapper::Use& Mapper::use_of(const std::string& name) {
  const Use fresh{is_this_host(name) ? own_host_name() : name};
  return uses_.try_emplace(host_key(name), fresh).first->second;
}

}  // namespace tagline::launcher
