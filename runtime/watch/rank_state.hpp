// What the detectors know of their own rank.
#pragma once

#include "runtime/progress/awaited.hpp"
#include "runtime/watch/description.hpp"
#include "runtime/watch/snapshot.hpp"

namespace tagline {
struct Wait;
}

namespace tagline::watch {

struct BlockedCall {
  const Wait* wait;
  bool is_main_thread;
  Needs needs;
};

class RankState {
 public:
  virtual std::vector<BlockedCall> blocked_calls() const = 0;
  virtual Snapshot snapshot() const = 0;
  virtual Survey describe() const = 0;
  virtual bool is_finalizing() const = 0;
  virtual bool is_leaving_other_jobs() const = 0;
  // The ranks of the job to which it may have sent something.
  virtual std::vector<ProcessId> connected_ranks() const = 0;

 protected:
  ~RankState() = default;
};

}  // namespace tagline::watch
