#include "runtime/construct/hardware.hpp"

#include <dlfcn.h>
#include <hwloc.h>

#include <algorithm>
#include <memory>

#include "runtime/base/text.hpp"

namespace tagline::construct {
namespace {

constexpr Resource whole_host{0, 32767};

// Linking hwloc would slow every start, and could put a second version into a conda process.
struct Hwloc {
  template <class Function>
  Function* find(const char* name) {
    void* address = library ? dlsym(library, name) : nullptr;
    is_complete = is_complete && address;
    return reinterpret_cast<Function*>(address);
  }

  void* library = dlopen("libhwloc.so.15", RTLD_LAZY | RTLD_LOCAL);
  bool is_complete = true;
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define FUNCTION(name) decltype(hwloc_##name)* name = find<decltype(hwloc_##name)>("hwloc_" #name)
  FUNCTION(bitmap_alloc);
  FUNCTION(bitmap_free);
  FUNCTION(bitmap_isincluded);
  FUNCTION(get_cpubind);
  FUNCTION(get_obj_by_depth);
  FUNCTION(obj_type_string);
  FUNCTION(topology_destroy);
  FUNCTION(topology_get_depth);
  FUNCTION(topology_init);
  FUNCTION(topology_load);
  FUNCTION(topology_set_flags);
#undef FUNCTION
};

class Survey {
 public:
  Survey(const Hwloc& hwloc, hwloc_topology_t topology, hwloc_const_cpuset_t binding)
      : hwloc_(hwloc),
        topology_(topology),
        binding_(binding),
        depths_(hwloc.topology_get_depth(topology)) {}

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
    hwloc_obj_t object = hwloc_.get_obj_by_depth(topology_, depth, 0);
    HardwareLevel level{text("hwloc://", hwloc_.obj_type_string(object->type))};
    while (object && hwloc_.bitmap_isincluded(binding_, object->cpuset) == 0) {
      object = object->next_cousin;
    }
    if (object) level.home = threads_of(object);
    return level;
  }

  Resource threads_of(hwloc_obj_t object) const {
    Resource resource{whole_host.last, 0};
    for (hwloc_obj_t thread = hwloc_.get_obj_by_depth(topology_, depths_ - 1, 0); thread;
         thread = thread->next_cousin) {
      if (hwloc_.bitmap_isincluded(thread->cpuset, object->cpuset) == 0) continue;
      resource.last = static_cast<int>(thread->logical_index);
      resource.first = std::min(resource.first, resource.last);
    }
    return resource;
  }

  const Hwloc& hwloc_;
  hwloc_topology_t topology_;
  hwloc_const_cpuset_t binding_;
  int depths_;
};

}  // namespace

std::vector<HardwareLevel> hardware_levels() {
  std::vector<HardwareLevel> fallback{{"hwloc://Machine", whole_host}};
  const Hwloc hwloc;
  hwloc_topology_t topology = nullptr;
  if (!hwloc.is_complete || hwloc.topology_init(&topology) != 0) return fallback;
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology,
                                                                          hwloc.topology_destroy);
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> binding(hwloc.bitmap_alloc(),
                                                                          hwloc.bitmap_free);
  // Ranks in different control groups must still number the hardware alike.
  hwloc.topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM);
  if (!binding || hwloc.topology_load(topology) != 0 ||
      hwloc.get_cpubind(topology, binding.get(), HWLOC_CPUBIND_THREAD) != 0) {
    return fallback;
  }
  return Survey(hwloc, topology, binding.get()).levels();
}

}  // namespace tagline::construct
