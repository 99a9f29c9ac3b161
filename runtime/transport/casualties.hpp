// The processes that have died in a job that outlives them, and those that seem to have.
//
// Only the launcher's word makes a death. UCX often finds out sooner, but cannot tell a death from
// a fault of the network. So a transfer that it fails is parked, and its peer is a suspect, until
// that word comes or is overdue.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "runtime/base/clock.hpp"
#include "runtime/transport/loss.hpp"

namespace tagline {

class Transfer;

class Casualties {
 public:
  // The peer of a parked receive, since the transport knows only its envelope.
  static constexpr ProcessId some_sender = -1;

  struct Parked {
    ProcessId peer;
    int ucx_status;
    Transfer* transfer;
  };

  struct Suspicion {
    Nanoseconds since;
    std::string detail;
  };

  explicit Casualties(bool are_tolerated) : are_tolerated_(are_tolerated) {}

  // If not, nothing else here is used.
  bool are_tolerated() const { return are_tolerated_; }

  std::optional<Loss> death_of(ProcessId process) const;
  void add(Loss death);

  // UCX callbacks may call these two. park() gives the place for the transfer.
  void suspect(ProcessId process, std::string_view detail) noexcept;
  Transfer** park(ProcessId peer, int ucx_status) noexcept;

  const std::map<ProcessId, Suspicion>& suspects() const { return suspects_; }
  const std::list<Parked>& parked() const { return parked_; }

  // False unless it was parked.
  bool unpark(const Transfer& transfer);

  // The process is no longer a suspect. Its transfers end as lost, or else as UCX ended them.
  void release(ProcessId process, std::optional<Loss> loss);

  // It may run inside UCX.
  std::function<void()> on_suspicion;

 private:
  bool are_tolerated_;
  std::map<ProcessId, Loss> dead_;
  std::map<ProcessId, Suspicion> suspects_;
  std::list<Parked> parked_;
};

}  // namespace tagline
