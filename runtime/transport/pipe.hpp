// A pipe is shared memory that carries the data of longer messages from one process to another on
// its host. It keeps the data in fewer and better aligned cache lines than UCX's segments do, and
// the receiver copies out while the sender still copies in.
//
// UCX still does all the matching. The sender writes an offer into the pipe, and sends a ticket: a
// tag message with the envelope of the real one and a fixed, odd length. Whoever receives or probes
// a message of that length pairs it with the first open offer that has the same envelope.
//
// While the sender of a long message is outside MPI, the receiver fetches the data from the
// sender's own memory. That is slower than the pipe, so it stops as soon as the sender is back.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

#include "runtime/transport/envelope.hpp"
#include "runtime/transport/foreign_memory.hpp"
#include "runtime/transport/tuning.hpp"

namespace tagline {

using Ticket = std::array<std::byte, ticket_bytes>;

// What the tickets to this process contain. It is random, so no real message does.
const Ticket& own_ticket();

// Processors fetch cache lines in pairs.
struct alignas(128) Offer {
  // The data of a long message goes through the ring, once its ticket has been received. That of
  // any other is put into the store at once.
  bool is_long() const { return length >= rendezvous_bytes; }

  std::atomic<std::int64_t> number;  // From 1. What follows is valid once this is.
  Envelope envelope;
  std::int64_t length;
  const void* source;                 // In the sender's memory. Null unless the data is contiguous.
  std::atomic<std::int64_t> written;  // Or fetched.
  // Where the first byte is, or would be if none had been fetched. It is valid once something is
  // written, grows for ever, and is taken modulo.
  std::int64_t start;
};

// The right to advance long messages. Nobody waits for it, or keeps it beyond one poll.
class Turn {
 public:
  bool take() { return attempts_.fetch_add(1, std::memory_order_acquire) == 0; }
  void give_back() { attempts_.store(0, std::memory_order_release); }
  bool is_wanted() const { return attempts_.load(std::memory_order_relaxed) > 1; }

 private:
  std::atomic<std::int64_t> attempts_;
};

struct Pipe {
  static constexpr std::int64_t offer_count = 128;
  static constexpr std::int64_t store_bytes = 1 << 20;
  static constexpr std::int64_t ring_bytes = 1 << 20;
  // How far the sender may run ahead in either. Lines that the receiver has only just read are
  // still in its core's own cache, and dear to take back.
  static constexpr std::int64_t longest_lead = 512 << 10;
  static_assert(rendezvous_bytes <= longest_lead);

  // Messages start on a pair of cache lines.
  static constexpr std::int64_t padded(std::int64_t length) { return (length + 127) / 128 * 128; }
  // How much of a message is copied before the other side is told. The receiver starts one chunk
  // behind the sender, and each chunk costs both a cache miss.
  static constexpr std::int64_t chunk_of(std::int64_t length) {
    return length <= (32 << 10) ? 8 << 10 : length <= (512 << 10) ? 16 << 10 : 32 << 10;
  }

  Offer& offer(std::int64_t number) { return offers[number & (offer_count - 1)]; }

  alignas(128) std::atomic<std::int64_t> offers_done;  // With none missing before them.
  alignas(128) std::atomic<std::int64_t> ring_read;
  alignas(128) Turn turn;
  ProcessMark sender;
  Offer offers[offer_count];
  alignas(4096) std::byte store[store_bytes];
  std::byte ring[ring_bytes];
};

}  // namespace tagline
