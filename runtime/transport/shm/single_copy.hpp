// Reading another process's memory in a single copy (Linux's cross-memory attach).
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace tagline {

// Names a process. Its id alone would name another one for a reader in another PID namespace, so
// the reader first looks for a random number.
struct ProcessIdentity {
  static ProcessIdentity own();

  pid_t id;
  const std::uint64_t* address;
  std::uint64_t number;
};

class PeerMemory {
 public:
  explicit PeerMemory(const ProcessIdentity& owner) : owner_(owner) {}

  // It takes the right to ptrace, which many systems deny.
  bool is_readable();
  // If this is false, `to` holds anything, and the memory no longer counts as readable.
  bool read(void* to, const void* from, std::int64_t bytes);

 private:
  enum class Access : std::uint8_t { untried, granted, denied };

  const ProcessIdentity& owner_;
  Access access_ = Access::untried;
};

}  // namespace tagline
