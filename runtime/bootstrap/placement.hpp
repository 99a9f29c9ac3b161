// Which ranks of the job share a host.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace tagline {

class Placement {
 public:
  static Placement on_one_host(int size);
  static Placement on_separate_hosts(int size);
  // From PMI_process_mapping, such as "(vector,(0,2,4))". Nothing if it cannot be read.
  static std::optional<Placement> from_mapping(std::string_view mapping, int size);

  int host_of(int rank) const;
  int ranks_on_host(int host) const;
  bool is_one_host() const { return ranks_on_host(host_of(0)) == size_; }

 private:
  // `hosts` consecutive hosts from `first_host` take `ranks_each` ranks each.
  struct Block {
    int first_host;
    int hosts;
    int ranks_each;
  };
  Placement(std::vector<Block> blocks, int size);

  std::vector<Block> blocks_;  // They repeat until every rank has a host.
  long period_ = 0;
  int size_;
};

}  // namespace tagline
