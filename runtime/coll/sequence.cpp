#include "runtime/coll/sequence.hpp"

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {
struct Queues final : Object {
  // Enough to hide any latency, and few enough for UCX's matcher.
  static constexpr std::uint64_t width = 256;

  explicit Queues(Progress& progress) : once(progress, width), nonblocking(progress, width) {}

  OperationQueue once;
  OperationQueue nonblocking;
};

OperationQueue& queue_for(const Exchange& x) {
  Queues& queues = get_or_make(x.comm().queues, x.comm().progress());
  return x.lifetime() == Lifetime::once ? queues.once : queues.nonblocking;
}

void PersistentSequence::skip_taken(Comm& comm) {
  if (taken_.empty() && comm.persistent_sequence < lap) return;
  for (int laps = 0;; ++comm.persistent_sequence) {
    if (comm.persistent_sequence % lap == 0) {
      if (++laps == 2)
        fail(ErrorClass::other, comm.label(), " has ", lap - 1,
             " persistent collectives; free some");
      agree(comm);
    }
    const std::uint32_t place = comm.persistent_sequence % lap;
    if ((taken_[place / 8] >> place % 8 & 1) == 0) return;
  }
}

// On an intercommunicator, each group hears of the other's numbers first, and then of its own.
void PersistentSequence::agree(Comm& comm) {
  Exchange x(comm, Kind::create, Lifetime::persistent);
  x.detach();
  taken_.resize(lap / 8);
  std::vector<std::uint8_t> own(lap / 8);
  const Buffer mine = byte_buffer(own.data(), lap / 8);
  const Reducer any(predefined_op(PredefinedOp::bitwise_or), *mine.type);
  for (int round = comm.is_inter() ? 2 : 1; round > 0; --round) {
    for (const std::uint32_t place : held_) own[place / 8] |= 1 << place % 8;
    x.run(allreduce(x, mine, byte_buffer(taken_.data(), lap / 8), any));
    own = taken_;
  }
}

}  // namespace tagline::coll
