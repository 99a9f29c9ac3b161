#include "launcher/host/topology.hpp"

#include <hwloc.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

struct LevelDefinition {
  const char* name;
  hwloc_obj_type_t type;
};

// In the order of Level.
constexpr LevelDefinition level_definitions[] = {
    {"hwthread", HWLOC_OBJ_PU},     {"core", HWLOC_OBJ_CORE},       {"l1cache", HWLOC_OBJ_L1CACHE},
    {"l2cache", HWLOC_OBJ_L2CACHE}, {"l3cache", HWLOC_OBJ_L3CACHE}, {"numa", HWLOC_OBJ_NUMANODE},
    {"package", HWLOC_OBJ_PACKAGE}, {"machine", HWLOC_OBJ_MACHINE},
};

}  // namespace

const char* name_of(Level level) { return level_definitions[static_cast<int>(level)].name; }

// Plug-ins, device scans and the x86 back end, which visits every CPU, would take longer than the
// rest of a short job.
Topology::Topology(CpuList allowed, Detail detail)
    : allowed_(std::move(allowed)), topology_(nullptr, hwloc_topology_destroy) {
  setenv("HWLOC_PLUGINS_PATH", "", 1);
  hwloc_topology_t topology = nullptr;
  checked(hwloc_topology_init(&topology), "start hwloc");
  topology_.reset(topology);
#if HWLOC_API_VERSION >= 0x00020100
  hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
#endif
  hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
  for (const auto [name, type] : level_definitions) {
    if (detail == Detail::cores && hwloc_obj_type_is_cache(type)) continue;
    hwloc_topology_set_type_filter(topology, type, HWLOC_TYPE_FILTER_KEEP_ALL);
  }
  // A NUMA node has the CPUs of what it hangs from, which may be a cache or a group.
  if (detail == Detail::all) {
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_GROUP, HWLOC_TYPE_FILTER_KEEP_STRUCTURE);
#if HWLOC_API_VERSION >= 0x00020100
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_DIE, HWLOC_TYPE_FILTER_KEEP_STRUCTURE);
#endif
  }
  unsigned long flags = HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM;  // The affinity mask says what is ours.
#if HWLOC_API_VERSION >= 0x00020800
  flags |= HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
           HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
  hwloc_topology_set_flags(topology, flags);
  if (hwloc_topology_load(topology) != 0) topology_.reset();
}

// A second NUMA node with the same CPUs is another kind of memory, and no further place.
std::vector<CpuList> Topology::find(Level level) const {
  const hwloc_obj_type_t type = level_definitions[static_cast<int>(level)].type;
  std::vector<CpuList> found;
  std::set<int> seen;
  hwloc_obj_t object = nullptr;
  while (topology_ && (object = hwloc_get_next_obj_by_type(topology_.get(), type, object))) {
    CpuList cpus;
    for (const int cpu : allowed_) {
      if (hwloc_bitmap_isset(object->cpuset, cpu) && seen.insert(cpu).second) cpus.push_back(cpu);
    }
    if (!cpus.empty()) found.push_back(std::move(cpus));
  }
  return found;
}

std::vector<CpuList> Topology::places(Level level) const {
  std::vector<CpuList> found = find(level);
  if (!found.empty()) return found;
  throw Failure(status::usage, "cannot bind: this host shows no ", name_of(level),
                "; choose another --bind-to or --map-by");
}

std::vector<CpuList> Topology::candidates(const CpuChoice& choice) const {
  std::vector<CpuList> units =
      places(choice.unit == CpuChoice::Unit::core ? Level::core : Level::hwthread);
  if (choice.package == CpuChoice::any_package) return units;
  const std::vector<CpuList> packages = places(Level::package);
  if (choice.package >= std::ssize(packages)) {
    throw Failure(status::usage, "cannot bind to package ", choice.package, ": the job may use ",
                  packages.size(), " here, counted from 0");
  }
  return places_in(units, packages[choice.package]);
}

CpuList Topology::resolve(const CpuChoices& choices) const {
  std::set<int> cpus;
  for (const CpuChoice& choice : choices) {
    if (choice.unit == CpuChoice::Unit::kernel_cpu) {
      for (const int cpu : choice.numbers) {
        if (!std::ranges::binary_search(allowed_, cpu)) {
          throw Failure(status::usage, "cannot bind to CPU ", cpu, ": the job may use ",
                        describe_numbers(allowed_), " here");
        }
        cpus.insert(cpu);
      }
      continue;
    }
    const std::vector<CpuList> units = candidates(choice);
    for (const int number : choice.numbers) {
      if (number >= std::ssize(units)) {
        throw Failure(status::usage, "cannot bind to ",
                      choice.unit == CpuChoice::Unit::core ? "core " : "hwthread ", number,
                      ": the job may use ", units.size(),
                      choice.package == CpuChoice::any_package ? " here" : " in that package",
                      ", counted from 0");
      }
      cpus.insert(units[number].begin(), units[number].end());
    }
    if (!choice.numbers.empty()) continue;
    for (const CpuList& unit : units) cpus.insert(unit.begin(), unit.end());
  }
  return {cpus.begin(), cpus.end()};
}

std::vector<CpuList> places_in(const std::vector<CpuList>& places, const CpuList& cpus) {
  std::vector<CpuList> inside;
  for (const CpuList& place : places) {
    if (overlap(place, cpus)) inside.push_back(place);
  }
  return inside;
}

CpuList join_places(const std::vector<CpuList>& places, std::size_t first, std::size_t count) {
  CpuList cpus;
  for (std::size_t i = 0; i < std::min(count, places.size()); ++i) {
    const CpuList& place = places[(first + i) % places.size()];
    cpus.insert(cpus.end(), place.begin(), place.end());
  }
  std::ranges::sort(cpus);
  return cpus;
}

std::vector<CpuList> in_groups(const std::vector<CpuList>& places, std::size_t count) {
  std::vector<CpuList> groups;
  for (std::size_t first = 0; first + count <= places.size(); first += count) {
    groups.push_back(join_places(places, first, count));
  }
  return groups;
}

}  // namespace tagline::launcher
