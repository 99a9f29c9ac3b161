#include "runtime/construct/split_type.hpp"

#include <strings.h>

#include <climits>

#include "runtime/base/machine.hpp"
#include "runtime/base/words.hpp"
#include "runtime/comm/hardware.hpp"
#include "runtime/construct/split.hpp"

namespace tagline::construct {
namespace {

constexpr int thread_bits = 15;

int color_of(Resource resource) { return resource.first << thread_bits | resource.last; }

Resource resource_of(int color) { return {color >> thread_bits, color % (1 << thread_bits)}; }

// Programs written for other libraries omit the scheme, ignore case, and use two older names.
bool is_called(const HardwareLevel& level, std::string_view type) {
  constexpr std::string_view scheme = "hwloc://";
  std::string name(lower_case(type).starts_with(scheme) ? type.substr(scheme.size()) : type);
  if (strcasecmp(name.c_str(), "socket") == 0) name = "Package";
  if (strcasecmp(name.c_str(), "hwthread") == 0) name = "PU";
  return strcasecmp(name.c_str(), level.type.c_str() + scheme.size()) == 0;
}

Ref<Comm> split_within_host(Comm& comm, int color, int key) {
  return Split(comm, Split::Scope::same_host, color, key).form([&](int other) {
    return other == color;
  });
}

}  // namespace

// Ranks in containers that share no memory are as good as on different hosts.
Ref<Comm> split_by_host(Comm& comm, int key) {
  const bool shares_files = !comm.transport().worker.intranode.folder.empty();
  return split_within_host(comm, shares_files ? 0 : static_cast<int>(namespace_of("ipc") & INT_MAX),
                           key);
}

Ref<Comm> split_by_resource(Comm& comm, std::string_view type, int key) {
  if (type == "mpi_shared_memory") return split_by_host(comm, key);
  int color = no_color;
  for (const HardwareLevel& level : hardware_levels()) {
    if (level.home && is_called(level, type)) color = color_of(*level.home);
  }
  return split_within_host(comm, color, key);
}

// Each rank tells the smallest resource that it runs in. Ranks within one resource agree on all
// that lie above it, so they stop at the same level.
Ref<Comm> split_by_next_level(Comm& comm, int key, std::string& type) {
  const std::vector<HardwareLevel> levels = hardware_levels();
  int smallest = no_color;
  for (const HardwareLevel& level : levels) {
    if (level.home) smallest = color_of(*level.home);
  }
  Split parts(comm, Split::Scope::same_host, smallest, key);
  for (const HardwareLevel& level : levels) {
    const auto belongs = [&](int color) {
      return level.home && level.home->contains(resource_of(color));
    };
    if (!level.home || parts.count(belongs) == comm.size()) continue;
    type = level.type;
    return parts.form(belongs);
  }
  return nullptr;
}

}  // namespace tagline::construct
