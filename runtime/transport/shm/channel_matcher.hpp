// Tells a ready-to-send from a program's message of the same length, and finds its descriptor.
//
// UCX shows a probe only the envelope and the length, so the sender's library says which is which:
// a descriptor precedes each ready-to-send, and an Escape each of the program's. Messages with one
// envelope have one sender and are matched in order, so the oldest of those records decides.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/transport/shm/channel_reader.hpp"

namespace tagline {

class ChannelMatcher {
 public:
  using Message = ChannelReader::Message;

  void add(std::unique_ptr<ChannelReader> reader) { readers_.push_back(std::move(reader)); }
  void add(Escape escape) { escapes_.emplace(escape.envelope.bits, escape.published); }

  // These two are for a message of rts_bytes that UCX has matched. `claim` is UCX's handle of it if
  // a matched probe takes it or has taken it, and otherwise null.

  // The length of the real message.
  std::int64_t probe(Envelope envelope, ucp_recv_desc* claim);
  // The real message, or null if the program's data has come itself.
  Message* match(Envelope envelope, const ucp_recv_desc* claim);

 private:
  Message* find(Envelope envelope, const ucp_recv_desc* claim);
  Message* oldest(Envelope envelope, bool takes_it);

  std::vector<std::unique_ptr<ChannelReader>> readers_;  // The one that was used last comes first.
  std::multimap<std::uint64_t, std::int64_t> escapes_;   // Equal keys keep their order.
};

}  // namespace tagline
