// Reading and writing another process's memory in a single copy (Linux's cross-memory attach).
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>

#include "runtime/datatype/runs.hpp"

namespace tagline {

// Names a process. Its id alone would name another one for a reader in another PID namespace, so
// the reader first looks for a random number.
struct ProcessIdentity {
  static ProcessIdentity own();

  pid_t id;
  const std::uint64_t* address;
  std::uint64_t number;
  // Valgrind would take what a peer writes for unset, and object to unset padding that is sent.
  bool is_under_valgrind;
};

class PeerMemory {
 public:
  explicit PeerMemory(const ProcessIdentity& owner) : owner_(owner) {}

  // It takes the right to ptrace, which many systems deny.
  bool is_readable();

  // The process has died, and another may get its id.
  void close() { access_ = Access::denied; }
  // If one of these is false, `to` holds anything, and the memory no longer counts as readable.
  bool read(void* to, const void* from, std::int64_t bytes) { return copy(false, to, from, bytes); }
  bool write(void* to, const void* from, std::int64_t bytes) { return copy(true, from, to, bytes); }

 private:
  enum class Access : std::uint8_t { untried, granted, denied };

  bool copy(bool writes, const void* own, const void* peers, std::int64_t bytes);

  const ProcessIdentity& owner_;
  Access access_ = Access::untried;
};

// The part of a message that nobody has begun to copy. The receiver takes pieces from its front and
// the sender from its back, so whichever of them has the time does the work.
class Unclaimed {
 public:
  static constexpr std::int64_t longest = std::int64_t{1} << 43;
  enum class End : std::uint8_t { front, back };

  void reset(std::int64_t length) {
    blocks_.store(blocks_in(length) << 32, std::memory_order_relaxed);
  }
  // Empty if nothing is left. `length` is the message's.
  Run claim(End end, std::int64_t length);
  void return_to_back(Run piece) { blocks_ += blocks_in(piece.length) << 32; }

 private:
  static constexpr std::int64_t block = 4096;
  static std::uint64_t blocks_in(std::int64_t bytes) { return (bytes + block - 1) / block; }

  std::atomic<std::uint64_t> blocks_;  // The back in the high half, and the front in the low.
};

}  // namespace tagline
