#include "runtime/transport/pipe_reader.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/datatype/streaming_copy.hpp"

namespace tagline {
namespace {

// A message this long overflows a core's share of any cache, so fetching its lines would be wasted.
constexpr std::int64_t shortest_streamed = 8 << 20;

}  // namespace

void Sink::copy(std::int64_t offset, const std::byte* in, std::int64_t length) const {
  length = std::min(length, bytes - offset);
  if (length <= 0) return;
  if (stream) {
    stream->write(offset, in, length);
  } else if (bytes < shortest_streamed) {
    std::memcpy(displaced(data, offset), in, static_cast<std::size_t>(length));
  } else {
    copy_streaming(displaced(data, offset), in, length);
    finish_streaming();
  }
}

bool PipeReader::see_next_offer() {
  const Offer& offer = pipe_.offer(offers_seen_ + 1);
  if (offer.number.load(std::memory_order_acquire) != offers_seen_ + 1) return false;
  message(++offers_seen_) = {this, &offer, offer.envelope, offer.length};
  return true;
}

PipeReader::Message* PipeReader::find(Envelope envelope, const ucp_recv_desc* claim) {
  for (std::int64_t number = offers_done_ + 1; number <= offers_seen_ || see_next_offer();
       ++number) {
    Message& one = message(number);
    if (!one.is_matched && one.envelope.bits == envelope.bits && one.claim == claim) return &one;
  }
  return nullptr;
}

bool PipeReader::read(Message& message, const Sink& sink) {
  const Offer& offer = *message.offer;
  const std::int64_t written = offer.written.load(std::memory_order_acquire);
  if (written == message.read) return false;
  if (!offer.is_long()) {
    const std::byte* data = pipe_.store + offer.start % Pipe::store_bytes;
    sink.copy(message.read, data + message.read, written - message.read);
    message.read = written;
  } else if (offer.start + message.read == ring_read_) {
    read_ring(message, sink, written);
  } else {
    return false;  // The end of another message comes first.
  }
  if (message.is_done()) release_offers();
  return true;
}

void PipeReader::read_ring(Message& message, const Sink& sink, std::int64_t written) {
  while (message.read < written) {
    const std::int64_t at = ring_read_ % Pipe::ring_bytes;
    const std::int64_t now =
        std::min({written - message.read, Pipe::longest_lead / 4, Pipe::ring_bytes - at});
    sink.copy(message.read, pipe_.ring + at, now);
    message.read += now;
    pipe_.ring_read.store(ring_read_ += Pipe::padded(now), std::memory_order_release);
  }
}

void PipeReader::release_offers() {
  while (offers_done_ < offers_seen_ && message(offers_done_ + 1).is_done()) ++offers_done_;
  pipe_.offers_done.store(offers_done_, std::memory_order_release);
}

}  // namespace tagline
