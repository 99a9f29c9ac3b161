// A tag has room for only 22 bits of a collective's sequence number. These keep two collectives
// that may be under way at once from getting the same.
#pragma once

#include <unordered_set>
#include <vector>

#include "runtime/coll/exchange.hpp"
#include "runtime/progress/operation_queue.hpp"

namespace tagline::coll {

// The queue of the communicator's operations that go on in the background. Each lifetime but the
// persistent one has its own.
OperationQueue& queue_for(const Exchange& x);

// Persistent collectives may last for any number of sequence numbers, and be started in any order.
class PersistentSequence final : public Object {
 public:
  static PersistentSequence& of(Comm& comm) { return get_or_make(comm.persistent_state); }

  // Collective: skips the numbers whose tags any rank may still use. It waits once in each lap.
  void skip_taken(Comm& comm);

  void hold(std::uint32_t sequence) { held_.insert(sequence % lap); }
  void give_back(std::uint32_t sequence) noexcept { held_.erase(sequence % lap); }

 private:
  static constexpr std::uint32_t lap = 1 << 22;

  void agree(Comm& comm);

  std::unordered_set<std::uint32_t> held_;
  std::vector<std::uint8_t> taken_;  // Bits, as of the start of this lap. Empty in the first.
};

}  // namespace tagline::coll
