#include "runtime/comm/hardware.hpp"

#include <hwloc.h>

#include <algorithm>
#include <memory>

#include "runtime/base/shared_library.hpp"
#include "runtime/base/text.hpp"

namespace tagline {
namespace {

constexpr Resource whole_host{0, 32767};

// Linking hwloc would slow every start, and could put a second version into a conda process.
struct Hwloc : SharedLibrary {
  TAGLINE_SYMBOL(hwloc_bitmap_alloc);
  TAGLINE_SYMBOL(hwloc_bitmap_free);
  TAGLINE_SYMBOL(hwloc_bitmap_isincluded);
  TAGLINE_SYMBOL(hwloc_get_cpubind);
  TAGLINE_SYMBOL(hwloc_get_obj_by_depth);
  TAGLINE_SYMBOL(hwloc_obj_type_string);
  TAGLINE_SYMBOL(hwloc_topology_destroy);
  TAGLINE_SYMBOL(hwloc_topology_get_depth);
  TAGLINE_SYMBOL(hwloc_topology_init);
  TAGLINE_SYMBOL(hwloc_topology_load);
  TAGLINE_SYMBOL(hwloc_topology_set_flags);
};

class Survey {
 public:
  Survey(const Hwloc& library, hwloc_topology_t topology, hwloc_const_cpuset_t binding)
      : library_(library),
        topology_(topology),
        binding_(binding),
        depths_(library.hwloc_topology_get_depth(topology)) {}

  std::vector<HardwareLevel> levels() const {
    std::vector<HardwareLevel> all;
    all.reserve(depths_ + 1);
    for (int depth = 0; depth < depths_; ++depth) all.push_back(level_at(depth));
    all.front().home = whole_host;
    // Memory hangs beside the tree, so it goes before the first level that it contains.
    HardwareLevel memory = level_at(HWLOC_TYPE_DEPTH_NUMANODE);
    const auto below = std::find_if(all.begin(), all.end(), [&](const HardwareLevel& level) {
      return !level.home || (memory.home && !level.home->contains(*memory.home));
    });
    all.insert(below, std::move(memory));
    return all;
  }

 private:
  HardwareLevel level_at(int depth) const {
    hwloc_obj_t object = library_.hwloc_get_obj_by_depth(topology_, depth, 0);
    HardwareLevel level{text("hwloc://", library_.hwloc_obj_type_string(object->type))};
    while (object && library_.hwloc_bitmap_isincluded(binding_, object->cpuset) == 0) {
      object = object->next_cousin;
    }
    if (object) level.home = threads_of(object);
    return level;
  }

  Resource threads_of(hwloc_obj_t object) const {
    Resource resource{whole_host.last, 0};
    for (hwloc_obj_t thread = library_.hwloc_get_obj_by_depth(topology_, depths_ - 1, 0); thread;
         thread = thread->next_cousin) {
      if (library_.hwloc_bitmap_isincluded(thread->cpuset, object->cpuset) == 0) continue;
      resource.last = static_cast<int>(thread->logical_index);
      resource.first = std::min(resource.first, resource.last);
    }
    return resource;
  }

  const Hwloc& library_;
  hwloc_topology_t topology_;
  hwloc_const_cpuset_t binding_;
  int depths_;
};

}  // namespace

std::vector<HardwareLevel> hardware_levels() {
  std::vector<HardwareLevel> fallback{{"hwloc://Machine", whole_host}};
  const Hwloc library{SharedLibrary().try_load("libhwloc.so.15")};
  hwloc_topology_t topology = nullptr;
  if (library.missing || library.hwloc_topology_init(&topology) != 0) return fallback;
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(
      topology, library.hwloc_topology_destroy);
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> binding(
      library.hwloc_bitmap_alloc(), library.hwloc_bitmap_free);
  // Ranks in different control groups must still number the hardware alike.
  library.hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM);
#if HWLOC_API_VERSION >= 0x00020500
  // Or else each rank visits every core, and waits there for a turn. Older versions refuse it.
  library.hwloc_topology_set_flags(
      topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif
  if (!binding || library.hwloc_topology_load(topology) != 0 ||
      library.hwloc_get_cpubind(topology, binding.get(), HWLOC_CPUBIND_THREAD) != 0) {
    return fallback;
  }
  return Survey(library, topology, binding.get()).levels();
}

Seat own_seat() {
  Seat seat{.is_shared = 0};
  bool has_seen_cache = false;
  for (const HardwareLevel& level : hardware_levels()) {
    const int home = level.home ? level.home->first : Seat::nowhere;
    if (level.type.ends_with("Package")) seat.package = home;
    if (level.type.ends_with("Cache") && !has_seen_cache) seat.cache = home;
    has_seen_cache |= level.type.ends_with("Cache");
  }
  return seat;
}

}  // namespace tagline
