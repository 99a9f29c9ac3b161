// The levels of this host's hardware, and where in them the process is bound.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tagline {

// A part of the host, named by its first and last hardware thread in hwloc's logical order.
struct Resource {
  bool contains(Resource other) const { return first <= other.first && other.last <= last; }

  int first;
  int last;
};

struct HardwareLevel {
  std::string type;  // "hwloc://Core"
  // The resource of that type within which the process runs, if there is a single one.
  std::optional<Resource> home;
};

// From the whole host down. hwloc is loaded only here; without it there is just the first level.
std::vector<HardwareLevel> hardware_levels();

// Where a process runs, as far as the collectives care. A resource goes by its first hardware
// thread.
struct Seat {
  static constexpr int nowhere = -1;

  int is_shared = 1;      // Ranks take turns on the cores. The rest is then unknown.
  int package = nowhere;  // Nowhere unless the process is bound within one.
  int cache = nowhere;    // The same for the largest cache.
};

// Of a process that has a core of its own.
Seat own_seat();

}  // namespace tagline
