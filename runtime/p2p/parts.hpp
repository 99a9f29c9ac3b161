// The two halves of point-to-point communication, as a call describes them.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/comm/comm.hpp"
#include "runtime/failure/losses.hpp"

namespace tagline::p2p {

struct Outgoing {
  Buffer data;
  int destination;  // A peer, or null_process.
  int tag;
};

struct Incoming {
  Buffer room;
  int source;  // A peer, any_source or null_process.
  int tag;
};

// The checks turn this on as the engine starts. It only explains why a send waits.
inline constinit bool is_buffering_off = false;

inline constexpr Status null_process_status{null_process, any_tag};

// For a source that is not null_process.
[[gnu::always_inline]] inline void post_receive(const Comm& comm, int source, int tag,
                                                const Buffer& room, Transfer& transfer) {
  const Pattern pattern = comm.pattern_from(source, tag);
  if (rarely(comm.damage()))
    return failure::receive(comm, source, pattern, Buffer{room.base, room.count, room.type},
                            transfer);
  comm.transport().receiver.receive(pattern, room, transfer);
}

// Of a receive that was cancelled or lost.
[[gnu::cold]] Status status_without_message(const Comm& comm, const Transfer& transfer);

// Fills in the status of a completed receive, and then throws if it failed.
inline void conclude_receive(const Comm& comm, Transfer& transfer, Status& status) {
  if (transfer.outcome() >= Outcome::cancelled) [[unlikely]] {
    status = status_without_message(comm, transfer);
  } else {
    const Envelope envelope = transfer.envelope();
    status = {comm.source_of(envelope), envelope.tag(), transfer.received_bytes()};
  }
  transfer.conclude();
}

Need need_of_send(const Comm& comm, int destination, int tag);
Need need_of_receive(const Comm& comm, int source, int tag);

}  // namespace tagline::p2p
