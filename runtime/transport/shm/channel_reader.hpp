// The receiver's end of a channel.
#pragma once

#include <optional>
#include "runtime/base/clock.hpp"
#include "runtime/datatype/stream.hpp"
#include "runtime/transport/loss.hpp"
#include "runtime/transport/shm/channel.hpp"
#include "runtime/transport/shm/rendezvous_tuner.hpp"

struct ucp_recv_desc;

namespace tagline {

// The room for a message that is received.
struct Sink {
  void copy(std::int64_t offset, const std::byte* in, std::int64_t length) const;

  void* data;  // Unused if there is a stream.
  Stream* stream;
  std::int64_t bytes;  // As much of the message as fits. The rest is dropped.
};

class ChannelReader {
 public:
  // What this end knows of a descriptor.
  struct Message {
    bool is_rendezvous() const { return length >= rendezvous_bytes; }
    bool is_done() const { return read == length; }

    ChannelReader* reader;
    MessageDescriptor* descriptor;
    std::int64_t number;
    Envelope envelope;
    std::int64_t length;
    ucp_recv_desc* claim = nullptr;  // Its ready-to-send, if a matched probe has taken that.
    bool is_matched = false;
    RendezvousTuner::Choice choice = {};
    std::int64_t read = 0;
    Nanoseconds matched_at = 0;  // Of a rendezvous.
  };

  using Clock = Nanoseconds (*)();

  explicit ChannelReader(Channel& channel, Clock clock = monotonic_now)
      : channel_(channel), clock_(clock), sender_memory_(channel.sender) {
    channel.receiver = ProcessIdentity::own();
  }
  ChannelReader(const ChannelReader&) = delete;
  ChannelReader& operator=(const ChannelReader&) = delete;

  // The first message with this envelope and claim that is not matched, or null.
  Message* find(Envelope envelope, const ucp_recv_desc* claim);
  // For a rendezvous, as soon as it is matched: tells the sender which way it goes.
  void begin_rendezvous(Message& message, const Sink& sink);
  // Copies what has arrived of a matched message. True if that was anything.
  bool read(Message& message, const Sink& sink);

  // The sender has died, so what has not arrived never will.
  void close(Loss death) {
    sender_memory_.close();
    death_ = death;
  }
  const std::optional<Loss>& death() const { return death_; }

 private:
  Message& message(std::int64_t number) {
    return messages_[number & (Channel::descriptor_count - 1)];
  }
  bool see_next_descriptor();
  void read_ring(Message& message, const Sink& sink, std::int64_t written);
  bool is_sender_away();
  bool pull(Message& message, const Sink& sink);
  bool pull_while_away(Message& message, const Sink& sink);
  void release_descriptors();

  Channel& channel_;
  Clock clock_;
  std::int64_t released_ = 0;
  std::int64_t seen_ = 0;
  std::int64_t ring_read_ = 0;
  Nanoseconds stalled_since_ = 0;  // Zero while data flows.
  PeerMemory sender_memory_;
  RendezvousTuner tuner_;
  std::optional<Loss> death_;
  Message messages_[Channel::descriptor_count] = {};
};

}  // namespace tagline
