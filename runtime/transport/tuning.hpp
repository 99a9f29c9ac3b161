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

 private:
  void prefer(const char* variable, const std::string& value);
  void prefer_transports(Reach reach);
  void prefer_network();
  void prefer_sizes();

  std::vector<std::string> defaults_;
  std::string transports_;
  // It replaces `environ` as a whole and then stays, since another thread may be in getenv().
  std::vector<char*> environment_;
  char** original_ = nullptr;
};

}  // namespace tagline
