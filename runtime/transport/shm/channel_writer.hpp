// The sender's end of a channel.
#pragma once

#include "runtime/datatype/stream.hpp"
#include "runtime/transport/shm/channel.hpp"

namespace tagline {

// The data of a message that is sent.
struct Payload {
  void copy(std::int64_t offset, std::byte* out, std::int64_t length) const;

  const void* data;  // Unused if there is a stream.
  Stream* stream;    // It must fill any room that it is given.
  SharedWriter* writer;
};

class ChannelWriter {
 public:
  explicit ChannelWriter(Channel& channel);

  // One message that stays unreceived can make this false.
  bool has_room_for(std::int64_t length);
  // Only just after that was true of the same length.
  MessageDescriptor& publish(Envelope envelope, std::int64_t length, const Payload& payload);
  std::int64_t published() const { return published_; }

  void write_eager(MessageDescriptor& descriptor, const Payload& payload);
  // Does as much as it can now, and gives the total that has left, or zero if it has to wait. Once
  // that is the whole length, the descriptor may be another message's. It helps with a single copy
  // only if `is_idle`.
  std::int64_t write_rendezvous(MessageDescriptor& descriptor, const Payload& payload,
                                bool is_idle);

 private:
  static std::int64_t room_in_store(std::int64_t length) {
    return length < rendezvous_bytes ? Channel::padded(length) : 0;
  }
  bool has_room_until(std::int64_t end) const;
  bool ring_has_room(std::int64_t bytes);
  std::int64_t push(MessageDescriptor& descriptor, bool is_idle);
  std::int64_t fill_ring(MessageDescriptor& descriptor, const Payload& payload);

  Channel& channel_;
  PeerMemory receiver_memory_{channel_.receiver};
  std::int64_t published_ = 0;
  std::int64_t stored_ = 0;
  std::int64_t next_start_ = 0;  // In the store, as has_room_for() found it.
  std::int64_t ring_written_ = 0;
  const MessageDescriptor* writing_ = nullptr;
  std::int64_t store_starts_[Channel::descriptor_count] = {};  // By descriptor.
  // The receiver can be done with a rendezvous before write_rendezvous() has seen that.
  bool is_unfinished_[Channel::descriptor_count] = {};
  // As far as this end knows.
  std::int64_t released_ = 0;
  std::int64_t ring_read_ = 0;
};

}  // namespace tagline
