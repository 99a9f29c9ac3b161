// The UCX settings that Tagline chooses where the user has not.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tagline {

// Messages up to this long travel inside a slot of the shared-memory ring.
inline constexpr std::int64_t inline_bytes = 1024;
// Longer ones travel in segments, and each pins a whole segment until it is received.
inline constexpr std::int64_t segment_bytes = 32 * 1024;
// From this length on, data waits at the sender for the matching receive.
inline constexpr std::int64_t rendezvous_bytes = 256 * 1024;
// The length of the message that stands in for one that goes through a pipe; see pipe.hpp. It fits
// the first cache line of a slot, and few real messages have it.
inline constexpr std::int64_t ticket_bytes = 23;

struct Reach {
  bool shared_memory;  // Ranks of one host may share memory.
  bool other_hosts;
};

// An environment with Tagline's UCX_* defaults added. UCX sees it between apply() and restore();
// the program and its children never do.
class Tuning {
 public:
  explicit Tuning(Reach reach);

  void apply();
  void restore();
  // The value of UCX_TLS.
  const std::string& transports() const { return transports_; }
  // Whether messages within a host are sure to be copied through System V segments, in order, and
  // eagerly below rendezvous_bytes.
  bool copies_within_host() const { return copies_within_host_; }
  // Whether shared memory comes from /dev/shm.
  bool uses_posix_memory() const { return uses_posix_memory_; }

 private:
  void prefer(const char* variable, const std::string& value);
  void prefer_transports(Reach reach, bool system_v);
  void prefer_network();
  void prefer_sizes();

  std::vector<std::string> defaults_;
  std::string transports_;
  bool copies_within_host_ = false;
  bool uses_posix_memory_ = false;
  // It replaces `environ` as a whole and then stays, since another thread may be in getenv().
  std::vector<char*> environment_;
  char** original_ = nullptr;
};

}  // namespace tagline
