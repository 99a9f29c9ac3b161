// The packages, NUMA nodes, caches and cores of this host, as far as a job may use them.
#pragma once

#include <memory>

#include "launcher/host/binding_policy.hpp"
#include "launcher/host/cpus.hpp"

struct hwloc_topology;

namespace tagline::launcher {

// As --bind-to spells it.
const char* name_of(Level level);

class Topology {
 public:
  // Caches take long to discover, so those who need only cores and packages leave them out.
  enum class Detail : std::uint8_t { cores, all };

  Topology(CpuList allowed, Detail detail);

  bool has(Level level) const { return !find(level).empty(); }
  // The allowed CPUs of each object that has any, with neighbours next to each other. These two
  // throw a Failure if the host has no such object.
  std::vector<CpuList> places(Level level) const;
  CpuList resolve(const CpuChoices& choices) const;

 private:
  std::vector<CpuList> find(Level level) const;
  std::vector<CpuList> candidates(const CpuChoice& choice) const;

  CpuList allowed_;
  std::unique_ptr<hwloc_topology, void (*)(hwloc_topology*)> topology_;
};

// Those of the places that share a CPU with `cpus`.
std::vector<CpuList> places_in(const std::vector<CpuList>& places, const CpuList& cpus);
// The CPUs of `count` places from `first` on. The first place follows the last.
CpuList join_places(const std::vector<CpuList>& places, std::size_t first, std::size_t count);
// Each `count` neighbouring places as one. Those that fill no group are left out.
std::vector<CpuList> in_groups(const std::vector<CpuList>& places, std::size_t count);

}  // namespace tagline::launcher
