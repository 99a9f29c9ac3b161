#include "launcher/job/mapper.hpp"

#include <climits>
#include <queue>
#include <set>
#include <tuple>

#include "launcher/command/host_list.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"

namespace tagline::launcher {

Words Mapper::hosts_to_survey(const std::vector<Program>& programs) {
  if (options_.survey == Survey::none) return {};
  std::set<std::string> names;
  for (const Program& program : programs) {
    for (const HostSlots& host : hosts_of(program)) names.insert(use_of(host.name).name);
  }
  return {names.begin(), names.end()};
}

int Mapper::slots_of(const HostSlots& host) {
  const int room = use_of(host.name).room.ranks;
  if (room == Room::unlimited) return host.slots;
  return options_.survey == Survey::sets_slots ? room : std::min(host.slots, room);
}

int Mapper::limit_of(const HostSlots& host) {
  if (use_of(host.name).is_closed) return 0;
  const int limit = host.max_slots > 0 ? host.max_slots : INT_MAX;
  const int room = use_of(host.name).room.ranks;
  return is_first_job_ && room != Room::unlimited ? std::min(limit, room) : limit;
}

int Mapper::slots() {
  int sum = 0;
  for (const HostSlots& host : options_.list) {
    sum = std::min(sum + std::min({slots_of(host), limit_of(host), most_ranks}), most_ranks + 1);
  }
  return sum;
}

Words Mapper::place(const std::vector<Program>& programs) {
  Words names;
  try {
    for (const Program& program : programs) {
      if (!is_first_job_ || options_.sequence.empty()) {
        append(names, place_one(program.count, hosts_of(program)));
        continue;
      }
      for (int i = 0; i < program.count; ++i) {
        Use& use = use_of(options_.sequence.at(names.size()));
        ++use.ranks;
        names.push_back(use.name);
      }
    }
  } catch (const Failure&) {
    for (const std::string& name : names) release(name);
    throw;
  }
  is_first_job_ = false;
  return names;
}

// When all slots are taken, another round begins. A block mapping spreads such extra ranks evenly,
// and still keeps neighbouring ranks together.
Words Mapper::place_one(int count, const HostList& hosts) {
  std::vector<Use*> uses;
  std::vector<int> slots;
  std::vector<int> limits;
  std::int64_t free = 0;
  for (const HostSlots& host : hosts) {
    uses.push_back(&use_of(host.name));
    slots.push_back(std::max(slots_of(host), 1));
    limits.push_back(limit_of(host));
    free += std::max(limits.back() - uses.back()->ranks, 0);
  }
  if (free < count) {
    throw Failure(status::usage, "cannot place ", count, count == 1 ? " rank" : " ranks",
                  ": the hosts have room for ", free, ", as limited by ",
                  options_.survey == Survey::none ? "max_slots or --nooversubscribe"
                                                  : "their cores and slots under this --map-by");
  }

  using Turn = std::tuple<int, int, std::size_t>;  // Round, lap within it, and host.
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  const auto queue_up = [&](std::size_t host) {
    if (uses[host]->ranks >= limits[host]) return;
    const auto [round, taken] = std::div(uses[host]->ranks, slots[host]);
    int lap = 0;
    if (options_.mapping == Mapping::span) lap = taken / uses[host]->room.mapped_objects;
    if (options_.mapping == Mapping::cyclic || (options_.mapping == Mapping::block && round > 0)) {
      lap = taken;
    }
    turns.emplace(round, lap, host);
  };
  for (std::size_t host = 0; host < hosts.size(); ++host) queue_up(host);

  std::vector<std::size_t> chosen(count);
  for (std::size_t& host : chosen) {
    host = std::get<2>(turns.top());
    turns.pop();
    ++uses[host]->ranks;
    queue_up(host);
  }
  rank(chosen, uses);

  Words names;
  for (const std::size_t host : chosen) names.push_back(uses[host]->name);
  return names;
}

// Which ranks a host has may change here, but not how many.
void Mapper::rank(std::vector<std::size_t>& chosen, const std::vector<Use*>& uses) const {
  if (!options_.ranking && options_.mapping != Mapping::block) return;
  std::vector<int> seen(uses.size());
  std::vector<std::pair<int, std::size_t>> turns;  // Lap and host.
  for (const std::size_t host : chosen) {
    int lap = 0;
    if (options_.ranking == Mapping::cyclic) lap = seen[host]++;
    if (options_.ranking == Mapping::span) lap = seen[host]++ / uses[host]->room.ranked_objects;
    turns.emplace_back(lap, host);
  }
  std::ranges::sort(turns);
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = turns[i].second;
}

Mapper::Use& Mapper::use_of(const std::string& name) {
  const Use fresh{is_this_host(name) ? own_host_name() : name};
  return uses_.try_emplace(host_key(name), fresh).first->second;
}

}  // namespace tagline::launcher
