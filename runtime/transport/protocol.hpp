// The ways in which a message travels, and the lengths at which they change.
#pragma once

#include <cstdint>

#include "runtime/base/process_id.hpp"
#include "runtime/transport/transfer.hpp"

namespace tagline {

enum class Protocol : std::uint8_t {
  inlined,             // UCX copies the data into a slot of the receiver's FIFO, or into a packet.
  eager,               // UCX sends it in segments, which the receiver keeps until it is matched.
  channel_eager,       // It is copied into a shared-memory channel; UCX carries a ready-to-send.
  channel_rendezvous,  // It moves once that is matched: through the channel, or by a single copy.
  ucx_rendezvous,      // UCX keeps it at the sender until it is matched.
};

inline constexpr std::int64_t inline_bytes = 1024;
// An eager message pins at least one of UCX's segments until it is received.
inline constexpr std::int64_t segment_bytes = 32 * 1024;
// Below this, the ready-to-send and the descriptor cost more than a channel saves.
inline constexpr std::int64_t channel_bytes = 2048;
inline constexpr std::int64_t rendezvous_bytes = 256 * 1024;
// Of a ready-to-send. It fits the first cache line of a FIFO slot. Only messages of this length
// are looked up in the channels; see shm/channel_matcher.hpp.
inline constexpr std::int64_t rts_bytes = 23;

enum class Delivery : std::uint8_t { standard, synchronous };

struct Send {
  ProcessId to;
  Envelope envelope;
  const void* data;  // Unused if there is a stream.
  std::int64_t bytes;
  Delivery delivery = Delivery::standard;
  bool is_on_gpu = false;  // Only UCX can read `data`.
  Stream* stream = nullptr;
};

}  // namespace tagline
