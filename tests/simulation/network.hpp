// The model network. It takes the place of UCX's functions, so all of Tagline's transport runs on
// it. What is sent in one round arrives in the next, whatever its length, and in order. It carries
// contiguous data, and receives that name their source and tag.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/bootstrap/placement.hpp"
#include "tests/simulation/memory.hpp"

namespace tagline {
class Worker;
}

namespace tagline::simulation {

// Of one rank. Bytes and messages are those that it sent.
struct TrafficCounts {
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  std::int64_t messages_to_other_hosts = 0;
  std::int64_t peers = 0;  // That it sent to or heard from.
};

// One exists at a time.
class Network {
 public:
  // A send of `least_rendezvous` bytes or more ends only once it is received.
  Network(int ranks, const Placement& placement, std::int64_t least_rendezvous);
  ~Network();

  // The one real worker, which all ranks are made on. It carries nothing.
  static Worker& worker();
  static std::string address_of(int rank);

  // Messages that wait for their receive go on the rank's account. Ranks that never join take
  // whatever is sent to them, and fill each receive from them with zeros.
  void join(int rank, Account& account);
  // The rank on whose behalf UCX's functions are called.
  void switch_to(int rank);
  // Gives the ranks at which something arrives.
  std::vector<int> end_round();
  // Since the last call.
  TrafficCounts take_counts(int rank);

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace tagline::simulation
