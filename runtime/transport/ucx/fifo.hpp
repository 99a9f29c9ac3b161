// What Tagline knows of the FIFO through which UCX sends within a host. UCX publishes none of it,
// so each end is recognised by the distance from its control block to its first slot, and one that
// lacks that pattern is left alone.
#pragma once

#include <cstdint>

#include "runtime/base/hints.hpp"
#include "runtime/transport/protocol.hpp"

struct uct_ep;
struct uct_iface;

namespace tagline {

// Tagline's choices. The FIFO is deep enough for a burst of sends, and small enough that its
// segments stay in the cache.
inline constexpr std::uint64_t fifo_slots = 128;
inline constexpr std::int64_t room_for_headers = 128;
inline constexpr std::uint64_t fifo_slot_bytes = inline_bytes + room_for_headers;

struct FifoControl {
  static constexpr std::uint64_t is_armed = 1ULL << 63;  // A flag in the head.
  static constexpr std::uintptr_t padded_bytes = 192;

  std::uint64_t head;
  std::uint64_t signal_address[15];
  std::uint64_t tail;
};

struct FifoSlot {
  static constexpr std::uint8_t lap_parity = 1;
  static constexpr std::uint8_t is_inline = 2;
  static constexpr std::uint32_t header_bytes = 28;

  std::uint8_t flags;
  std::uint8_t handler;
  std::uint16_t length;
};

// Part of an endpoint.
struct FifoSendingEnd {
  // The part before it is one pointer, or two in a build with statistics.
  static FifoSendingEnd* of(uct_ep* endpoint) {
    auto* words = reinterpret_cast<std::uintptr_t*>(endpoint) + 1;
    if (usually(words[1] - words[0] == FifoControl::padded_bytes))
      return reinterpret_cast<FifoSendingEnd*>(words);
    return words[2] - words[1] == FifoControl::padded_bytes
               ? reinterpret_cast<FifoSendingEnd*>(words + 1)
               : nullptr;
  }

  const volatile FifoControl* control;
  const char* slots;
  std::uint64_t cached_tail;
};

// Part of an interface.
struct FifoReceivingEnd {
  // Only for one that has read nothing yet.
  static FifoReceivingEnd* of(uct_iface* interface);

  bool is_empty() const {
    return (next->flags & FifoSlot::lap_parity) != next_number / fifo_slots % 2;
  }

  FifoControl* control;
  const char* slots;
  const volatile FifoSlot* next;
  std::uint64_t next_number;
};

// Prepares the FIFOs of the workers that are created from now on. `has_own_shape` says that the
// choices above are in force.
void adopt_fifos(bool has_own_shape);
struct AdoptedFifo {
  // How many slots senders have claimed so far.
  std::uint64_t claimed() const;
  bool has_read(std::uint64_t slots) const { return !end || end->next_number >= slots; }

  // A sender that dies between claiming a slot and filling it blocks the FIFO for good. This puts a
  // message that means nothing into the next slot, which no living sender may be filling.
  void fill_next_slot() const;

  bool is_needed = false;  // The worker has a FIFO of any kind.

  // Null if it has none or several, or of another shape.
  const FifoReceivingEnd* end = nullptr;
  uct_iface* interface = nullptr;
};

// For when the worker exists.
AdoptedFifo finish_adopting_fifos();

}  // namespace tagline
