// What --map-by, --rank-by, --bind-to and their kin come to when taken together.
#pragma once

#include "launcher/command/options.hpp"
#include "launcher/command/placement_request.hpp"

namespace tagline::launcher {

struct PlacementPolicy {
  Mapping mapping = Mapping::block;
  std::optional<Mapping> ranking;
  Survey survey = Survey::none;
  int ranks_per_host = 0;
  bool is_sequential = false;  // A rank for each line of the host file.
  std::string rank_file;
  CpuChoice::Unit rank_file_unit = CpuChoice::Unit::core;
  bool keeps_to_slots = false;
  bool avoids_this_host = false;
  BindingPolicy binding;
};

// These throw a Failure for a bad value, or for two that contradict each other.
PlacementPolicy settle_placement(PlacementRequest request, Words& warnings);
// For a host whose line in the host file has "binding=".
BindingPolicy binding_of_host(PlacementRequest request, const Given& binding);

}  // namespace tagline::launcher
