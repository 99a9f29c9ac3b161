#include "runtime/transport/pipe_reader.hpp"

#include <algorithm>

#include "runtime/base/counters.hpp"
#include "runtime/datatype/cached_copy.hpp"
#include "runtime/datatype/streaming_copy.hpp"

namespace tagline {
namespace {

// A message this long overflows a core's share of any cache, so fetching its lines would be wasted.
constexpr std::int64_t shortest_streamed = 8 << 20;
// A sender that waits in MPI answers a ticket well within this.
constexpr Nanoseconds longest_stall = 30 * microsecond;
constexpr std::int64_t fetched_at_once = 128 << 10;
constexpr std::int64_t most_fetched_in_a_poll = 4 << 20;

}  // namespace

void Sink::copy(std::int64_t offset, const std::byte* in, std::int64_t length) const {
  length = std::min(length, bytes - offset);
  if (length <= 0) return;
  if (stream) {
    stream->write(offset, in, length);
  } else if (bytes < shortest_streamed) {
    copy_cached(displaced(data, offset), in, length);
  } else {
    copy_streaming(displaced(data, offset), in, length);
    finish_streaming();
  }
}

bool PipeReader::see_next_offer() {
  Offer& offer = pipe_.offer(offers_seen_ + 1);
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
  if (written == message.read) {
    const bool can_fetch = offer.is_long() && offer.source && !sink.stream;
    if (!can_fetch || !is_sender_away() || !fetch(message, sink)) return false;
  } else if (!offer.is_long()) {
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
  stalled_since_ = 0;
  while (message.read < written) {
    const std::int64_t at = ring_read_ % Pipe::ring_bytes;
    const std::int64_t now =
        std::min({written - message.read, Pipe::longest_lead / 4, Pipe::ring_bytes - at});
    sink.copy(message.read, pipe_.ring + at, now);
    message.read += now;
    pipe_.ring_read.store(ring_read_ += Pipe::padded(now), std::memory_order_release);
  }
}

bool PipeReader::is_sender_away() {
  const Nanoseconds now = monotonic_now();
  if (stalled_since_ == 0) stalled_since_ = now;
  return now - stalled_since_ > longest_stall;
}

bool PipeReader::fetch(Message& message, const Sink& sink) {
  if (!sender_memory_.is_readable() || !pipe_.turn.take()) return false;
  Offer& offer = *message.offer;
  const std::int64_t before = message.read;
  if (offer.written.load(std::memory_order_relaxed) == before) {
    const std::int64_t end = std::min(message.length, before + most_fetched_in_a_poll);
    while (message.read < end && !pipe_.turn.is_wanted()) {
      const std::int64_t now = std::min(end - message.read, fetched_at_once);
      const std::int64_t kept = std::min(now, sink.bytes - message.read);
      if (kept > 0 && !sender_memory_.read(displaced(sink.data, message.read),
                                           displaced(offer.source, message.read), kept)) {
        break;
      }
      message.read += now;
    }
    offer.start -= message.read - before;
    offer.written.store(message.read, std::memory_order_relaxed);
    counters.bytes_fetched += message.read - before;
  }
  if (message.is_done() || pipe_.turn.is_wanted()) stalled_since_ = 0;
  pipe_.turn.give_back();
  return message.read > before;
}

void PipeReader::release_offers() {
  while (offers_done_ < offers_seen_ && message(offers_done_ + 1).is_done()) ++offers_done_;
  pipe_.offers_done.store(offers_done_, std::memory_order_release);
}

}  // namespace tagline
