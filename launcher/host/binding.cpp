#include "launcher/host/binding.hpp"

#include <algorithm>
#include <climits>
#include <deque>
#include <utility>

#include "launcher/host/domains.hpp"
#include "launcher/host/topology.hpp"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

using Overload = BindingPolicy::Overload;

// Whole cores while there are enough of them, and hardware threads after that.
std::vector<CpuList> even_shares(std::size_t ranks, const CpuList& cpus) {
  // Two CPUs divide in only one way, so the smallest hosts are spared the discovery.
  if (cpus.size() == 2) return {{cpus[0]}, {cpus[1]}};
  const Topology topology(cpus, Topology::Detail::cores);
  for (const Level level : {Level::core, Level::hwthread}) {
    if (!topology.has(level)) continue;
    const std::vector<CpuList> places = topology.places(level);
    if (places.size() < ranks) continue;
    std::vector<CpuList> shares(ranks);
    for (std::size_t i = 0; i < places.size(); ++i) {
      CpuList& share = shares[i * ranks / places.size()];
      share.insert(share.end(), places[i].begin(), places[i].end());
    }
    return shares;
  }
  return std::vector<CpuList>(ranks);
}

// Where ranks outnumber the places, neighbouring ranks share one.
std::vector<CpuList> one_place_each(const std::vector<CpuList>& places, std::size_t ranks) {
  std::vector<CpuList> chosen(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    chosen[rank] = places[rank * std::min(places.size(), ranks) / ranks];
  }
  return chosen;
}

// An object that ranks are mapped to.
struct MappedObject {
  std::vector<CpuList> units;  // What its ranks are bound to.
  int room = INT_MAX;
  int ranks = 0;
};

// Only cores and hardware threads are used up by one rank.
bool binds_exclusively(const BindingPolicy& policy) {
  return policy.overload == Overload::refuse && policy.bind.level <= Level::core;
}

std::vector<MappedObject> mapped_objects(const BindingPolicy& policy, const Topology& topology) {
  const std::vector<CpuList> units = topology.places(policy.bind.level);
  const std::vector<CpuList> places = topology.places(policy.map.level);
  const std::size_t size = policy.bind.count;
  std::vector<MappedObject> objects;
  for (const CpuList& place :
       in_groups(places, std::min<std::size_t>(policy.map.count, places.size()))) {
    MappedObject object{places_in(units, place)};
    if (object.units.empty()) continue;
    if (binds_exclusively(policy)) object.room = static_cast<int>(object.units.size() / size);
    if (policy.ranks_per_object > object.room) {
      throw Failure(status::usage, "cannot bind ", policy.ranks_per_object, " ranks to ", size, " ",
                    name_of(policy.bind.level), "s each: a ", name_of(policy.map.level),
                    " here has ", object.units.size());
    }
    if (policy.ranks_per_object > 0) object.room = policy.ranks_per_object;
    // A rank that needs more than its object has goes on into the next ones.
    if (object.units.size() < size) {
      const auto first = std::ranges::find(units, object.units.front()) - units.begin();
      object.units = {join_places(units, first, size)};
    }
    objects.push_back(std::move(object));
  }
  return objects;
}

int room_in(const std::vector<MappedObject>& objects) {
  std::int64_t room = 0;
  for (const MappedObject& object : objects) room += object.room;
  return room >= INT_MAX ? Room::unlimited : static_cast<int>(room);
}

std::vector<CpuList> map_and_bind(const BindingPolicy& policy, int ranks,
                                  const Topology& topology) {
  std::vector<MappedObject> objects = mapped_objects(policy, topology);
  if (const int room = room_in(objects); room != Room::unlimited && room < ranks) {
    throw Failure(status::usage, "cannot bind ", ranks, ranks == 1 ? " rank" : " ranks", " to ",
                  policy.bind.count, " ", name_of(policy.bind.level), "s each: there is room for ",
                  room, " here; use fewer ranks, or let them share with --oversubscribe");
  }
  const std::size_t size = policy.bind.count;
  std::vector<CpuList> chosen;
  for (std::size_t next = 0; std::ssize(chosen) < ranks; next %= objects.size()) {
    MappedObject& object = objects[next];
    const bool has_room = object.ranks < object.room;
    if (has_room) chosen.push_back(join_places(object.units, object.ranks++ * size, size));
    if (!has_room || policy.ranks_per_object == 0) ++next;
  }
  return chosen;
}

std::vector<CpuList> from_lists(const BindingPolicy& policy, std::size_t ranks,
                                const Topology& topology) {
  const std::size_t listed = policy.lists.size();
  if (ranks > listed && policy.overload == Overload::refuse) {
    throw Failure(status::usage, "cannot bind ", ranks, " ranks: the list of CPUs has ", listed);
  }
  std::vector<CpuList> chosen(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    if (rank >= listed && policy.overload == Overload::unbind) break;
    chosen[rank] = topology.resolve(policy.lists[rank % listed]);
  }
  return chosen;
}

// Goes round the objects, and gives the next rank to the first binding there that has none.
std::vector<CpuList> ranked_by(const std::vector<CpuList>& objects, std::vector<CpuList> bindings) {
  std::vector<std::deque<CpuList*>> queues(objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) {
    for (CpuList& binding : bindings) {
      if (overlap(binding, objects[i])) queues[i].push_back(&binding);
    }
  }
  std::vector<CpuList> ranked;
  while (!queues.empty()) {
    for (auto& queue : queues) {
      while (!queue.empty() && queue.front()->empty()) queue.pop_front();
      if (!queue.empty()) ranked.push_back(std::exchange(*queue.front(), {}));
    }
    std::erase_if(queues, [](const auto& queue) { return queue.empty(); });
  }
  ranked.resize(bindings.size());  // Those that are not bound come last.
  return ranked;
}

std::vector<CpuList> in_mapped_order(const BindingPolicy& policy, int ranks, const CpuList& cpus,
                                     int usable) {
  const auto topology = [&] { return Topology(cpus, Topology::Detail::all); };
  switch (policy.kind) {
    case BindingPolicy::Kind::share:
      if (ranks > 1 && ranks <= usable) return even_shares(ranks, cpus);
      break;
    case BindingPolicy::Kind::none: break;
    case BindingPolicy::Kind::blocks:
      return one_place_each(topology().places(policy.bind.level), ranks);
    case BindingPolicy::Kind::mapped:
      if (policy.overload == Overload::unbind && ranks > usable) break;
      return map_and_bind(policy, ranks, topology());
    case BindingPolicy::Kind::domains: return plan_domains(policy, ranks, topology());
    case BindingPolicy::Kind::listed: return from_lists(policy, ranks, topology());
  }
  return std::vector<CpuList>(ranks);
}

}  // namespace

CpuList job_cpus(const BindingPolicy& policy, const CpuList& allowed) {
  CpuList cpus = policy.only.empty()
                     ? allowed
                     : Topology(allowed, Topology::Detail::cores).resolve(policy.only);
  for (const int cpu : policy.excluded) std::erase(cpus, cpu);
  if (cpus.empty()) throw Failure(status::usage, "cannot bind: all the allowed CPUs are excluded");
  return cpus;
}

std::vector<CpuList> plan_binding(const BindingPolicy& policy, int ranks, const CpuList& cpus,
                                  int usable) {
  if (policy.overload == Overload::refuse && policy.bind.level > Level::core &&
      ranks > std::ssize(cpus)) {
    throw Failure(status::usage, "cannot bind ", ranks, " ranks to ", cpus.size(),
                  " CPUs without overload");
  }
  std::vector<CpuList> bindings = in_mapped_order(policy, ranks, cpus, usable);
  if (policy.rank_by == Level::machine) return bindings;
  for (CpuList& binding : bindings) std::ranges::sort(binding);
  return ranked_by(Topology(cpus, Topology::Detail::all).places(policy.rank_by),
                   std::move(bindings));
}

Room room_for(const BindingPolicy& policy, const CpuList& cpus) {
  const Topology topology(cpus, Topology::Detail::all);
  const std::vector<MappedObject> objects = mapped_objects(policy, topology);
  const int mapped = std::max(static_cast<int>(objects.size()), 1);
  const bool ranks_as_mapped = policy.rank_by == Level::machine;
  return {mapped,
          ranks_as_mapped ? mapped : static_cast<int>(topology.places(policy.rank_by).size()),
          room_in(objects)};
}

}  // namespace tagline::launcher
