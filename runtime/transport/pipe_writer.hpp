// The sender's end of a pipe.
#pragma once

#include "runtime/datatype/stream.hpp"
#include "runtime/transport/pipe.hpp"

namespace tagline {

// The data of a message that is sent.
struct Payload {
  void copy(std::int64_t offset, std::byte* out, std::int64_t length) const;

  const void* data;  // Unused if there is a stream.
  Stream* stream;    // It must fill any room that it is given.
  SharedWriter* writer;
};

class PipeWriter {
 public:
  // `mapping` keeps the pipe in being.
  PipeWriter(Ref<Object> mapping, Pipe& pipe);

  // Null if the pipe has no room, which one message that stays unreceived can cause.
  Offer* offer(Envelope envelope, std::int64_t length, const Payload& payload);
  // For an offer that is not long.
  void store(Offer& offer, const Payload& payload);
  // Writes as much of a long message as there is room for now, and gives the new total, or zero if
  // it has to wait. Once that is the whole length, the offer may be another message's.
  std::int64_t pour(Offer& offer, const Payload& payload);

 private:
  bool has_room_until(std::int64_t end) const;
  bool ring_has_room(std::int64_t bytes);
  std::int64_t fill_ring(Offer& offer, const Payload& payload);

  Ref<Object> mapping_;
  Pipe& pipe_;
  std::int64_t offers_ = 0;
  std::int64_t stored_ = 0;
  std::int64_t poured_ = 0;
  const Offer* pouring_ = nullptr;
  std::int64_t store_starts_[Pipe::offer_count] = {};  // By offer.
  // The receiver can be done with a long message before pour() has seen that.
  bool awaits_pouring_[Pipe::offer_count] = {};
  // As far as this end knows.
  std::int64_t offers_done_ = 0;
  std::int64_t ring_read_ = 0;
};

}  // namespace tagline
