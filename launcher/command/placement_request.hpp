// All that the user has said about where ranks run, by option, MCA parameter or variable.
#pragma once

#include <vector>

#include "launcher/command/given.hpp"

namespace tagline::launcher {

// Intel MPI's I_MPI_PIN variables, and the parts of its -binding.
struct IntelPinning {
  Given pin;
  Given domain;
  Given order;
  Given cell;
  Given processors;
  Given excluded;
  Given threads;  // OMP_NUM_THREADS
};

struct PlacementRequest {
  std::vector<Given> map_by;
  Given rank_by;
  Given bind_to;
  Given ranks_per_host;
  Given cpus_per_rank;
  Given cpu_set;
  Given rank_file;
  Given rank_map;
  IntelPinning intel;

  // These are on or off.
  Given counts_hwthreads;
  Given has_physical_rank_file;
  Given oversubscribes;
  Given keeps_to_slots;
  Given avoids_this_host;
};

}  // namespace tagline::launcher
