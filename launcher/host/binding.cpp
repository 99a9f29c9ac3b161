#include "launcher/host/binding.hpp"

#include <hwloc.h>

#include <algorithm>
#include <cstdlib>

#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

hwloc_obj_type_t type_of(Binding binding) {
  switch (binding) {
    case Binding::hwthread: return HWLOC_OBJ_PU;
    case Binding::l2cache: return HWLOC_OBJ_L2CACHE;
    case Binding::l3cache: return HWLOC_OBJ_L3CACHE;
    case Binding::numa: return HWLOC_OBJ_NUMANODE;
    case Binding::package: return HWLOC_OBJ_PACKAGE;
    default: return HWLOC_OBJ_CORE;
  }
}

class Topology {
 public:
  // Discovers only packages, cores and the wanted type. Plug-ins, device scans and the x86 back
  // end, which visits every CPU, would take longer than the rest of a short job.
  explicit Topology(hwloc_obj_type_t wanted) {
    setenv("HWLOC_PLUGINS_PATH", "", 1);
    checked(hwloc_topology_init(&topology_), "start hwloc");
#if HWLOC_API_VERSION >= 0x00020100
    hwloc_topology_set_components(topology_, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
#endif
    hwloc_topology_set_all_types_filter(topology_, HWLOC_TYPE_FILTER_KEEP_NONE);
    for (const hwloc_obj_type_t type : {HWLOC_OBJ_PACKAGE, HWLOC_OBJ_CORE, wanted}) {
      hwloc_topology_set_type_filter(topology_, type, HWLOC_TYPE_FILTER_KEEP_ALL);
    }
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM;  // The affinity mask says what is ours.
#if HWLOC_API_VERSION >= 0x00020800
    flags |= HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
             HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    hwloc_topology_set_flags(topology_, flags);
    loaded_ = hwloc_topology_load(topology_) == 0;
  }
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology() { hwloc_topology_destroy(topology_); }

  // The allowed CPUs of each object of the type that has any, with neighbours next to each other.
  std::vector<CpuList> places(hwloc_obj_type_t type, const CpuList& allowed) const {
    std::vector<CpuList> found;
    hwloc_obj_t object = nullptr;
    while (loaded_ && (object = hwloc_get_next_obj_by_type(topology_, type, object))) {
      CpuList cpus;
      for (const int cpu : allowed) {
        if (hwloc_bitmap_isset(object->cpuset, cpu)) cpus.push_back(cpu);
      }
      if (!cpus.empty()) found.push_back(std::move(cpus));
    }
    return found;
  }

 private:
  hwloc_topology_t topology_ = nullptr;
  bool loaded_ = false;
};

// Whole cores while there are enough of them, and hardware threads after that.
std::vector<CpuList> even_shares(std::size_t ranks, const CpuList& allowed) {
  // Two CPUs divide in only one way, so the smallest hosts are spared the discovery.
  if (allowed.size() == 2) return {{allowed[0]}, {allowed[1]}};
  const Topology topology(HWLOC_OBJ_CORE);
  std::vector<CpuList> places = topology.places(HWLOC_OBJ_CORE, allowed);
  if (places.size() < ranks) places = topology.places(HWLOC_OBJ_PU, allowed);
  std::vector<CpuList> shares(ranks);
  if (places.size() < ranks) return shares;
  for (std::size_t i = 0; i < places.size(); ++i) {
    CpuList& share = shares[i * ranks / places.size()];
    share.insert(share.end(), places[i].begin(), places[i].end());
  }
  return shares;
}

// Where ranks outnumber the places, neighbouring ranks share one.
std::vector<CpuList> one_place_each(hwloc_obj_type_t type, std::size_t ranks,
                                    const CpuList& allowed) {
  const std::vector<CpuList> places = Topology(type).places(type, allowed);
  if (places.empty()) {
    throw Failure(status::usage, "cannot bind: this host shows no ", hwloc_obj_type_string(type),
                  "; choose another --bind-to");
  }
  std::vector<CpuList> chosen(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    chosen[rank] = places[rank * std::min(places.size(), ranks) / ranks];
  }
  return chosen;
}

}  // namespace

std::vector<CpuList> plan_binding(Binding binding, int ranks, const CpuList& allowed, int usable) {
  if (binding == Binding::share && ranks > 1 && ranks <= usable) return even_shares(ranks, allowed);
  if (binding == Binding::share || binding == Binding::none) return std::vector<CpuList>(ranks);
  return one_place_each(type_of(binding), ranks, allowed);
}

}  // namespace tagline::launcher
