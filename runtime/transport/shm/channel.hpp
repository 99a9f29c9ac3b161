// A channel is shared memory that carries the data of longer messages from one process to another
// on its host. It keeps the data in fewer and better aligned cache lines than UCX's segments do,
// and the receiver copies out while the sender still copies in.
//
// UCX still does all the matching. The sender publishes a descriptor in the channel, and sends a
// ready-to-send (RTS): a short tag message with the envelope of the real one.
//
// The receiver of a rendezvous chooses between the ring and a single copy. While the sender is
// outside MPI and leaves the ring empty, it reads the sender's memory in any case.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

#include "runtime/base/machine.hpp"
#include "runtime/transport/protocol.hpp"
#include "runtime/transport/shm/single_copy.hpp"

namespace tagline {

using Rts = std::array<std::byte, rts_bytes>;

// What a ready-to-send to this process contains. It is random, so that a Stream can drop it.
inline const Rts& own_rts() {
  static const Rts rts = *reinterpret_cast<const Rts*>(random_digits(rts_bytes).data());
  return rts;
}

// Says that the next message with this envelope and the length of a ready-to-send is the program's.
struct Escape {
  Envelope envelope;
  std::int64_t published;  // How many descriptors came before it.
};

enum class Way : std::uint8_t { undecided, ring, single_copy };

// Processors load cache lines in pairs.
struct alignas(128) MessageDescriptor {
  // Its data then moves once the ready-to-send has been matched. That of an eager
  // message is put into the store at once.
  bool is_rendezvous() const { return length >= rendezvous_bytes; }

  std::atomic<std::int64_t> number;  // From 1. What follows is valid once this is.
  Envelope envelope;
  std::int64_t length;
  const void* source;                 // In the sender's memory. Null unless the data is contiguous.
  std::atomic<std::int64_t> written;  // Or read by a single copy.
  // Where the first byte is, or would be without any single copy. It is valid once something is
  // written, grows for ever, and is taken modulo.
  std::int64_t start;

  // Of a rendezvous. A single copy that fails goes on through the ring, from `written`.
  std::atomic<Way> way;
  // The rest is valid once that says single_copy.
  void* destination;  // In the receiver's memory.
  Unclaimed unclaimed;
  std::atomic<std::int64_t> pushed;  // By the sender, at the back.
};

// The right to advance a rendezvous. Nobody waits for it, or keeps it beyond one poll.
class TryLock {
 public:
  bool try_lock() { return attempts_.fetch_add(1, std::memory_order_acquire) == 0; }
  void unlock() { attempts_.store(0, std::memory_order_release); }
  bool is_wanted() const { return attempts_.load(std::memory_order_relaxed) > 1; }

 private:
  std::atomic<std::int64_t> attempts_;
};

struct Channel {
  static constexpr std::int64_t descriptor_count = 128;
  static constexpr std::int64_t store_bytes = 1 << 20;
  static constexpr std::int64_t ring_bytes = 1 << 20;
  // How far the sender may run ahead in either. Lines that the receiver has only just read are
  // still in its core's own cache, and dear to take back.
  static constexpr std::int64_t longest_lead = 512 << 10;
  static_assert(rendezvous_bytes <= longest_lead);
  static constexpr std::int64_t most_copied_in_a_poll = 4 << 20;

  // Messages start on a pair of cache lines.
  static constexpr std::int64_t padded(std::int64_t length) { return (length + 127) / 128 * 128; }
  // How much of a message is copied before the other side is told. The receiver starts one chunk
  // behind the sender, and each chunk costs both a cache miss.
  static constexpr std::int64_t chunk_of(std::int64_t length) {
    return length <= (32 << 10) ? 8 << 10 : length <= (512 << 10) ? 16 << 10 : 32 << 10;
  }

  MessageDescriptor& descriptor(std::int64_t number) {
    return descriptors[number & (descriptor_count - 1)];
  }

  alignas(128) std::atomic<std::int64_t> released;  // With none missing before them.
  alignas(128) std::atomic<std::int64_t> ring_read;
  alignas(128) TryLock lock;
  ProcessIdentity sender;
  ProcessIdentity receiver;
  MessageDescriptor descriptors[descriptor_count];
  alignas(4096) std::byte store[store_bytes];
  std::byte ring[ring_bytes];
};

}  // namespace tagline
