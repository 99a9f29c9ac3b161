// Which ranks of the job share a host. Its size follows the pattern, not the number of ranks.
#pragma once

#include <optional>

#include "runtime/base/function_ref.hpp"
#include "runtime/base/words.hpp"

namespace tagline {

// The ranks from `first` to `end`, which fill one host after another.
struct BlockOfHosts {
  long end_of_host(int rank) const { return rank + (ranks_each - (rank - first) % ranks_each); }

  long first;
  long end;
  int ranks_each;
};

class Placement {
 public:
  static Placement on_one_host(int size);
  // From any name for each rank's host. Hosts are numbered in the order of their ranks.
  static Placement from_hosts(const Words& host_of_rank);
  static Placement from_hosts(int size, FunctionRef<std::string(int)> host_of_rank);
  // From PMI_process_mapping, such as "(vector,(0,2,4))". Nothing if it cannot be read.
  static std::optional<Placement> from_mapping(std::string_view mapping, int size);
  std::string mapping() const;

  int host_of(int rank) const;
  int ranks_on_host(int host) const;
  bool is_one_host() const { return ranks_on_host(host_of(0)) == size_; }
  // Nothing unless each host's ranks are consecutive.
  std::optional<BlockOfHosts> block_of(int rank) const;

 private:
  // `hosts` consecutive hosts from `first_host` take `ranks_each` ranks each.
  struct Block {
    int first_host;
    int hosts;
    int ranks_each;
    long first_rank = 0;
  };
  Placement(std::vector<Block> blocks, int size);
  const Block& block_at(long position) const;

  std::vector<Block> blocks_;  // They repeat until every rank has a host.
  long period_ = 0;
  int size_;
  bool fills_hosts_in_turn_ = true;
};

}  // namespace tagline
