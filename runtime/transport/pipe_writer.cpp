#include "runtime/transport/pipe_writer.hpp"

#include <algorithm>

#include "runtime/datatype/shared_writer.hpp"

namespace tagline {

void Payload::copy(std::int64_t offset, std::byte* out, std::int64_t length) const {
  if (stream) {
    stream->read(offset, out, length);
  } else {
    writer->write(byte_buffer(data, offset + length), offset, out, length);
  }
}

PipeWriter::PipeWriter(Ref<Object> mapping, Pipe& pipe)
    : mapping_(std::move(mapping)), pipe_(pipe) {
  pipe.sender = ProcessMark::own();
}

// One offer stays unused, so that its cache line can be taken ahead of time.
bool PipeWriter::has_room_until(std::int64_t end) const {
  if (offers_done_ == offers_) return true;
  const std::int64_t oldest = store_starts_[(offers_done_ + 1) % Pipe::offer_count];
  return offers_ - offers_done_ < Pipe::offer_count - 1 && end - oldest <= Pipe::longest_lead;
}

Offer* PipeWriter::offer(Envelope envelope, std::int64_t length, const Payload& payload) {
  bool& awaits_pouring = awaits_pouring_[(offers_ + 1) % Pipe::offer_count];
  if (awaits_pouring) return nullptr;
  const std::int64_t room = length < rendezvous_bytes ? Pipe::padded(length) : 0;
  const std::int64_t rest_of_lap = Pipe::store_bytes - stored_ % Pipe::store_bytes;
  const std::int64_t start = room <= rest_of_lap ? stored_ : stored_ + rest_of_lap;
  if (!has_room_until(start + room)) {
    offers_done_ = pipe_.offers_done.load(std::memory_order_acquire);
    if (!has_room_until(start + room)) return nullptr;
  }
  stored_ = start + room;
  Offer& offer = pipe_.offer(++offers_);
  offer.envelope = envelope;
  offer.length = length;
  offer.source = payload.stream ? nullptr : payload.data;
  awaits_pouring = offer.is_long();
  offer.written.store(0, std::memory_order_relaxed);
  offer.start = store_starts_[offers_ % Pipe::offer_count] = start;
  offer.number.store(offers_, std::memory_order_release);
  return &offer;
}

void PipeWriter::store(Offer& offer, const Payload& payload) {
  const std::int64_t length = offer.length;
  std::byte* out = pipe_.store + offer.start % Pipe::store_bytes;
  for (std::int64_t done = 0; done < length;) {
    const std::int64_t now = std::min(length - done, Pipe::chunk_of(length));
    payload.copy(done, out + done, now);
    offer.written.store(done += now, std::memory_order_release);
  }
  // UCX's atomic operation would otherwise wait for this line, before the next ticket.
  pipe_.offer(offers_ + 1).number.store(0, std::memory_order_relaxed);
}

bool PipeWriter::ring_has_room(std::int64_t bytes) {
  const auto fits = [&] { return poured_ + bytes - ring_read_ <= Pipe::longest_lead; };
  if (!fits()) ring_read_ = pipe_.ring_read.load(std::memory_order_acquire);
  return fits();
}

std::int64_t PipeWriter::pour(Offer& offer, const Payload& payload) {
  if ((pouring_ && pouring_ != &offer) || !pipe_.turn.take()) return 0;
  const std::int64_t done = fill_ring(offer, payload);
  pipe_.turn.give_back();
  const bool has_more = done < offer.length;
  pouring_ = has_more ? &offer : nullptr;
  awaits_pouring_[&offer - pipe_.offers] = has_more;
  return done;
}

std::int64_t PipeWriter::fill_ring(Offer& offer, const Payload& payload) {
  const std::int64_t length = offer.length;
  std::int64_t done = offer.written.load(std::memory_order_relaxed);
  if (!pouring_) offer.start = poured_ - done;
  // At most a lap, so that other messages get their turn.
  for (const std::int64_t end = std::min(length, done + Pipe::ring_bytes); done < end;) {
    const std::int64_t at = poured_ % Pipe::ring_bytes;
    const std::int64_t now =
        std::min({length - done, Pipe::chunk_of(length), Pipe::ring_bytes - at});
    if (!ring_has_room(now)) break;
    payload.copy(done, pipe_.ring + at, now);
    poured_ += Pipe::padded(now);
    offer.written.store(done += now, std::memory_order_release);
  }
  return done;
}

}  // namespace tagline
