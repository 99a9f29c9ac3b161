// How a host is to divide its CPUs among its ranks. It is plain data, because only that host knows
// its topology.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tagline::launcher {

// hwloc's types of object, from the smallest.
enum class Level : int { hwthread, core, l1cache, l2cache, l3cache, numa, package, machine };

// So many neighbouring objects, as in "core:2".
struct Objects {
  Level level = Level::machine;
  int count = 1;
};

// CPUs by number. Hardware threads, cores and packages are counted among the allowed ones.
struct CpuChoice {
  enum class Unit : std::uint8_t { kernel_cpu, hwthread, core };
  static constexpr int any_package = -1;

  Unit unit = Unit::kernel_cpu;
  std::vector<int> numbers;  // Empty for all.
  int package = any_package;
};
using CpuChoices = std::vector<CpuChoice>;

struct BindingPolicy {
  enum class Kind : std::uint8_t {
    share,    // An even share of the cores.
    none,     // All the job's CPUs.
    blocks,   // One of `bind`, which neighbouring ranks share if there are too few.
    mapped,   // Each rank goes to one of `map`, and takes the next of `bind` there.
    domains,  // The host is cut into pieces of `bind`, which are taken in `order`.
    listed,   // Each rank takes the next of `lists`.
  };
  // What becomes of ranks for which no CPUs are left.
  enum class Overload : std::uint8_t { wrap, unbind, refuse };
  // Intel MPI's words.
  enum class Order : std::uint8_t { bunch, compact, range, scatter, spread };
  // For bind.count of domains: as many as there are for each rank.
  static constexpr int even_size = 0;

  Kind kind = Kind::share;
  Objects bind;
  Objects map;
  int ranks_per_object = 0;  // Zero to deal the ranks out over `map`, and not to fill each.
  Overload overload = Overload::wrap;
  Level rank_by = Level::machine;  // Consecutive ranks go to consecutive objects of this level.
  Order order = Order::bunch;
  Order layout = Order::compact;  // Of the hardware threads that make up a domain.
  std::vector<CpuChoices> lists;
  CpuChoices only;            // The job's CPUs; empty for all that are allowed.
  std::vector<int> excluded;  // By the kernel's numbers.
};

// What a host's topology makes of a policy.
struct Room {
  static constexpr int unlimited = -1;

  int mapped_objects = 1;
  int ranked_objects = 1;
  int ranks = unlimited;
  std::string failure;  // If the policy cannot hold there.
};

}  // namespace tagline::launcher
