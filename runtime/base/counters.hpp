// Running totals since the process began, which MPI_T offers as performance variables. They are
// plain integers, because the engine lock already keeps other threads out.
#pragma once

#include <cstdint>

namespace tagline {

struct Counters {
  void count_send(std::int64_t bytes) {
    ++messages_sent;
    bytes_sent += bytes;
  }

  std::int64_t messages_sent;
  std::int64_t bytes_sent;
  std::int64_t messages_received;
  std::int64_t bytes_received;
  std::int64_t channel_messages;
  std::int64_t bytes_streamed;  // Of channel rendezvous, as they leave.
  std::int64_t single_copy_bytes;
  std::int64_t rdma_accesses;
  std::int64_t sends_held_back;
  std::int64_t connections;
  std::int64_t sleeps;
  std::int64_t nanoseconds_asleep;
};

inline constinit Counters counters{};

}  // namespace tagline
