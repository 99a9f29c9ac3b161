// Open MPI's rank file, with lines such as "rank 0=node1 slot=1:0-2".
#pragma once

#include "launcher/command/host_list.hpp"

namespace tagline::launcher {

struct RankPlace {
  std::string host;
  CpuChoices cpus;  // Empty for no binding.
};

// The place of each rank. `unit` is what a slot counts, and "+n1" names a host of `pool`. Throws a
// Failure that says where the mistake is.
std::vector<RankPlace> parse_rank_file(std::string_view content, const std::string& path,
                                       CpuChoice::Unit unit, const HostList& pool);

}  // namespace tagline::launcher
