#include "runtime/transport/shm/channel_reader.hpp"

#include <algorithm>

#include "runtime/base/assert.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/datatype/cached_copy.hpp"
#include "runtime/datatype/streaming_copy.hpp"

namespace tagline {
namespace {

// A message this long overflows a core's share of any cache, so loading its lines would be wasted.
constexpr std::int64_t shortest_streamed = 8 << 20;
// A sender that waits in MPI answers a ready-to-send well within this.
constexpr Nanoseconds longest_stall = 30 * microsecond;
constexpr std::int64_t copied_at_once = 128 << 10;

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

bool ChannelReader::see_next_descriptor() {
  MessageDescriptor& descriptor = channel_.descriptor(seen_ + 1);
  if (descriptor.number.load(std::memory_order_acquire) != seen_ + 1) return false;
  ++seen_;
  message(seen_) = {this, &descriptor, seen_, descriptor.envelope, descriptor.length};
  return true;
}

ChannelReader::Message* ChannelReader::find(Envelope envelope, const ucp_recv_desc* claim) {
  for (std::int64_t number = released_ + 1; number <= seen_ || see_next_descriptor(); ++number) {
    Message& one = message(number);
    if (!one.is_matched && one.envelope.bits == envelope.bits && one.claim == claim) return &one;
  }
  return nullptr;
}

void ChannelReader::begin_rendezvous(Message& message, const Sink& sink) {
  MessageDescriptor& descriptor = *message.descriptor;
  message.matched_at = clock_();
  if (descriptor.source && !sink.stream && sink.bytes == message.length &&
      message.length < Unclaimed::longest && sender_memory_.is_readable()) {
    message.choice = tuner_.choose(message.length);
  }
  descriptor.destination = sink.data;
  descriptor.unclaimed.reset(message.length);
  descriptor.pushed.store(0, std::memory_order_relaxed);
  descriptor.way.store(message.choice.is_single_copy ? Way::single_copy : Way::ring,
                       std::memory_order_release);
}

bool ChannelReader::read(Message& message, const Sink& sink) {
  const MessageDescriptor& descriptor = *message.descriptor;
  const std::int64_t written = descriptor.written.load(std::memory_order_acquire);
  TAGLINE_ASSERT(message.is_matched && message.read <= written && written <= message.length);
  if (rarely(message.choice.is_single_copy)) {
    if (!pull(message, sink)) return false;
  } else if (written == message.read) {
    const bool can_copy = descriptor.is_rendezvous() && descriptor.source && !sink.stream;
    if (!can_copy || !is_sender_away() || !pull_while_away(message, sink)) return false;
  } else if (!descriptor.is_rendezvous()) {
    const std::byte* data = channel_.store + descriptor.start % Channel::store_bytes;
    sink.copy(message.read, data + message.read, written - message.read);
    message.read = written;
  } else if (descriptor.start + message.read == ring_read_) {
    read_ring(message, sink, written);
  } else {
    return false;  // The end of another message comes first.
  }
  if (!message.is_done()) return true;
  if (message.is_rendezvous()) {
    tuner_.record(message.length, message.choice, message.matched_at, clock_(),
                  counters.bytes_received + counters.bytes_streamed);
  }
  release_descriptors();
  return true;
}

bool ChannelReader::pull(Message& message, const Sink& sink) {
  MessageDescriptor& descriptor = *message.descriptor;
  const std::int64_t before = message.read;
  while (message.read < before + Channel::most_copied_in_a_poll) {
    const Run piece = descriptor.unclaimed.claim(Unclaimed::End::front, message.length);
    if (piece.length == 0) break;
    TAGLINE_ASSERT(piece.displacement == message.read);
    if (!sender_memory_.read(displaced(sink.data, message.read),
                             displaced(descriptor.source, message.read), piece.length)) {
      message.choice = {};
      descriptor.way = Way::ring;
      return true;
    }
    counters.single_copy_bytes += piece.length;
    descriptor.written = message.read += piece.length;
  }
  if (message.read + descriptor.pushed == message.length) message.read = message.length;
  return message.read > before;
}

void ChannelReader::read_ring(Message& message, const Sink& sink, std::int64_t written) {
  stalled_since_ = 0;
  while (message.read < written) {
    const std::int64_t at = ring_read_ % Channel::ring_bytes;
    const std::int64_t now =
        std::min({written - message.read, Channel::longest_lead / 4, Channel::ring_bytes - at});
    sink.copy(message.read, channel_.ring + at, now);
    message.read += now;
    channel_.ring_read.store(ring_read_ += Channel::padded(now), std::memory_order_release);
  }
}

bool ChannelReader::is_sender_away() {
  const Nanoseconds now = clock_();
  if (stalled_since_ == 0) stalled_since_ = now;
  return now - stalled_since_ > longest_stall;
}

bool ChannelReader::pull_while_away(Message& message, const Sink& sink) {
  if (!sender_memory_.is_readable() || !channel_.lock.try_lock()) return false;
  MessageDescriptor& descriptor = *message.descriptor;
  const std::int64_t before = message.read;
  if (descriptor.written.load(std::memory_order_relaxed) == before) {
    const std::int64_t end = std::min(message.length, before + Channel::most_copied_in_a_poll);
    while (message.read < end && !channel_.lock.is_wanted()) {
      const std::int64_t now = std::min(end - message.read, copied_at_once);
      const std::int64_t kept = std::min(now, sink.bytes - message.read);
      if (kept > 0 && !sender_memory_.read(displaced(sink.data, message.read),
                                           displaced(descriptor.source, message.read), kept)) {
        break;
      }
      message.read += now;
    }
    descriptor.start -= message.read - before;
    descriptor.written.store(message.read, std::memory_order_relaxed);
    counters.single_copy_bytes += message.read - before;
  }
  if (message.is_done() || channel_.lock.is_wanted()) stalled_since_ = 0;
  channel_.lock.unlock();
  return message.read > before;
}

void ChannelReader::release_descriptors() {
  while (released_ < seen_ && message(released_ + 1).is_done()) ++released_;
  channel_.released.store(released_, std::memory_order_release);
}

}  // namespace tagline
