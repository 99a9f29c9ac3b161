// A job of many ranks in one process. Each has its own transport, wait loop and communicators, all
// of them the real ones, and runs on a stack of its own until it waits.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runtime/base/settings.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/transport/protocol.hpp"
#include "tests/simulation/network.hpp"

namespace tagline::simulation {

struct Blueprint {
  // Hosts are filled one after another.
  static Blueprint of(int ranks, int ranks_per_host);

  int ranks;
  std::string mapping;  // As PMI_process_mapping has it.
  Settings settings;
  std::int64_t least_rendezvous = rendezvous_bytes;
  // Unless zero, ranks are held up at random. A seed repeats its order exactly.
  unsigned seed = 0;
  // Where the whole job's buffers would not fit, only this host's ranks run. See Network::join().
  std::optional<int> only_host;
  // Of a rank's place on its host.
  std::function<Seat(int)> seat_of = [](int place) {
    return Seat{0, place / 64 * 64, place / 8 * 8};
  };
};

// Each is the greatest of any rank, and about the one program.
struct Cost : TrafficCounts {
  std::int64_t rounds = 0;        // Of the network; a wait for shared memory takes one too.
  std::int64_t staged_bytes = 0;  // The peak of its memory, less what it had before.
  std::int64_t kept_bytes = 0;    // What it has more than before.
  std::int64_t all_messages_to_other_hosts = 0;  // This one is the sum.
};

// One exists at a time.
class Cluster {
 public:
  using Program = FunctionRef<void(Comm& world)>;

  explicit Cluster(Blueprint blueprint);
  ~Cluster();

  int size() const;
  // The most that a rank holds now, its engine and world included.
  std::int64_t bytes_held() const;
  // Every rank runs it to its end. Throws if one of them does, or if they are stuck.
  Cost run(Program program);

 private:
  class Scheduler;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace tagline::simulation
