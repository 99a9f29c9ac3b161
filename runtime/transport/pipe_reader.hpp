// The receiver's end of a pipe.
#pragma once

#include "runtime/base/clock.hpp"
#include "runtime/datatype/stream.hpp"
#include "runtime/transport/pipe.hpp"

struct ucp_recv_desc;

namespace tagline {

// The room for a message that is received.
struct Sink {
  void copy(std::int64_t offset, const std::byte* in, std::int64_t length) const;

  void* data;  // Unused if there is a stream.
  Stream* stream;
  std::int64_t bytes;  // As much of the message as fits. The rest is dropped.
};

class PipeReader {
 public:
  // What this end knows of an offer.
  struct Message {
    bool is_done() const { return read == length; }

    PipeReader* reader;
    Offer* offer;
    Envelope envelope;
    std::int64_t length;
    ucp_recv_desc* claim = nullptr;  // Its ticket, if a matched probe has taken that.
    bool is_matched = false;
    std::int64_t read = 0;
  };

  explicit PipeReader(Pipe& pipe) : pipe_(pipe), sender_memory_(pipe.sender) {}
  PipeReader(const PipeReader&) = delete;
  PipeReader& operator=(const PipeReader&) = delete;

  // The first message with this envelope and claim that is not matched, or null.
  Message* find(Envelope envelope, const ucp_recv_desc* claim);
  // Copies what has arrived of a matched message. True if that was anything.
  bool read(Message& message, const Sink& sink);

 private:
  Message& message(std::int64_t number) { return messages_[number & (Pipe::offer_count - 1)]; }
  bool see_next_offer();
  void read_ring(Message& message, const Sink& sink, std::int64_t written);
  bool is_sender_away();
  bool fetch(Message& message, const Sink& sink);
  void release_offers();

  Pipe& pipe_;
  std::int64_t offers_done_ = 0;
  std::int64_t offers_seen_ = 0;
  std::int64_t ring_read_ = 0;
  Nanoseconds stalled_since_ = 0;  // Zero while data flows.
  ForeignMemory sender_memory_;
  Message messages_[Pipe::offer_count] = {};
};

}  // namespace tagline
