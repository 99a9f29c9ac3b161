// The variables in which scripts and libraries look for a process's rank.
#pragma once

#include "launcher/host/host.hpp"

namespace tagline::launcher {

class RankVariables {
 public:
  // For the processes of the program whose file is `path`.
  RankVariables(const HostPlan& plan, const std::string& path);

  // NAME=VALUE for each.
  Words of(int rank, int local_rank) const;

 private:
  int size_;
  std::size_t local_size_;
  bool has_open_mpi_names_;
};

}  // namespace tagline::launcher
