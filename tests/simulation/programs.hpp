// What the simulated ranks run: each collective on known data, with a check of its result.
#pragma once

#include <span>

#include "runtime/coll/exchange.hpp"
#include "tests/simulation/cluster.hpp"

namespace tagline::simulation {

struct Arguments {
  // Of a vector or a block, in numbers of 8 bytes. The blocks of the v forms have up to so many.
  std::int64_t count = 1;
  int root = 0;
  coll::Lifetime form = coll::Lifetime::once;
  bool commutes = true;
  bool is_in_place = false;
  bool is_checked = true;
  bool is_alone = false;  // Only this host runs.
  // In the v forms, only one block in so many has any data. With zero, only the root's has.
  int sparseness = 1;
};

struct Collective {
  const char* name;
  // Throws if the result is wrong. Gives the bytes in this rank's buffers.
  std::int64_t (*call)(Comm& comm, const Arguments& arguments);
  // Whether every rank has a block for each other.
  bool is_quadratic = false;
};

std::span<const Collective> all_collectives();
const Collective& collective(std::string_view name);

// In a rank, where Catch2's macros cannot be used.
void require(bool condition, const char* what);

}  // namespace tagline::simulation
