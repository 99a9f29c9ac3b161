#include "runtime/transport/shm/channel_writer.hpp"

#include <algorithm>

#include "runtime/base/assert.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/datatype/shared_writer.hpp"

namespace tagline {

void Payload::copy(std::int64_t offset, std::byte* out, std::int64_t length) const {
  if (stream) {
    stream->read(offset, out, length);
  } else {
    writer->write(byte_buffer(data, offset + length), offset, out, length);
  }
}

ChannelWriter::ChannelWriter(Channel& channel) : channel_(channel) {
  channel.sender = ProcessIdentity::own();
}

// One descriptor stays unused, so that its cache line can be taken ahead of time.
bool ChannelWriter::has_room_until(std::int64_t end) const {
  if (released_ == published_) return true;
  const std::int64_t oldest = store_starts_[(released_ + 1) % Channel::descriptor_count];
  return published_ - released_ < Channel::descriptor_count - 1 &&
         end - oldest <= Channel::longest_lead;
}

bool ChannelWriter::has_room_for(std::int64_t length) {
  if (is_unfinished_[(published_ + 1) % Channel::descriptor_count]) return false;
  const std::int64_t room = room_in_store(length);
  const std::int64_t rest_of_lap = Channel::store_bytes - stored_ % Channel::store_bytes;
  next_start_ = room <= rest_of_lap ? stored_ : stored_ + rest_of_lap;
  if (has_room_until(next_start_ + room)) return true;
  released_ = channel_.released.load(std::memory_order_acquire);
  TAGLINE_ASSERT(released_ <= published_);
  return has_room_until(next_start_ + room);
}

MessageDescriptor& ChannelWriter::publish(Envelope envelope, std::int64_t length,
                                          const Payload& payload) {
  TAGLINE_ASSERT(next_start_ >= stored_ && has_room_until(next_start_ + room_in_store(length)));
  stored_ = next_start_ + room_in_store(length);
  MessageDescriptor& descriptor = channel_.descriptor(++published_);
  descriptor.envelope = envelope;
  descriptor.length = length;
  descriptor.source = payload.stream ? nullptr : payload.data;
  is_unfinished_[published_ % Channel::descriptor_count] = descriptor.is_rendezvous();
  descriptor.written.store(0, std::memory_order_relaxed);
  descriptor.way.store(Way::undecided, std::memory_order_relaxed);
  descriptor.start = store_starts_[published_ % Channel::descriptor_count] = next_start_;
  descriptor.number.store(published_, std::memory_order_release);
  return descriptor;
}

void ChannelWriter::write_eager(MessageDescriptor& descriptor, const Payload& payload) {
  const std::int64_t length = descriptor.length;
  std::byte* out = channel_.store + descriptor.start % Channel::store_bytes;
  for (std::int64_t done = 0; done < length;) {
    const std::int64_t now = std::min(length - done, Channel::chunk_of(length));
    payload.copy(done, out + done, now);
    descriptor.written.store(done += now, std::memory_order_release);
  }
  // UCX's atomic operation would otherwise wait for this line, before the next ready-to-send.
  channel_.descriptor(published_ + 1).number.store(0, std::memory_order_relaxed);
}

bool ChannelWriter::ring_has_room(std::int64_t bytes) {
  const auto fits = [&] { return ring_written_ + bytes - ring_read_ <= Channel::longest_lead; };
  if (!fits()) ring_read_ = channel_.ring_read.load(std::memory_order_acquire);
  return fits();
}

std::int64_t ChannelWriter::write_rendezvous(MessageDescriptor& descriptor, const Payload& payload,
                                             bool is_idle) {
  const Way way = descriptor.way.load(std::memory_order_acquire);
  if (way != Way::ring) return way == Way::single_copy ? push(descriptor, is_idle) : 0;
  if ((writing_ && writing_ != &descriptor) || !channel_.lock.try_lock()) return 0;
  const std::int64_t done = fill_ring(descriptor, payload);
  channel_.lock.unlock();
  const bool has_more = done < descriptor.length;
  writing_ = has_more ? &descriptor : nullptr;
  is_unfinished_[&descriptor - channel_.descriptors] = has_more;
  return done;
}

std::int64_t ChannelWriter::push(MessageDescriptor& descriptor, bool is_idle) {
  const bool helps =
      is_idle && !channel_.sender.is_under_valgrind && !channel_.receiver.is_under_valgrind;
  const std::int64_t end = descriptor.pushed + Channel::most_copied_in_a_poll;
  while (helps && descriptor.pushed < end && receiver_memory_.is_readable()) {
    const Run piece = descriptor.unclaimed.claim(Unclaimed::End::back, descriptor.length);
    if (piece.length == 0) break;
    if (receiver_memory_.write(displaced(descriptor.destination, piece.displacement),
                               displaced(descriptor.source, piece.displacement), piece.length)) {
      descriptor.pushed += piece.length;
      counters.single_copy_bytes += piece.length;
    } else {
      descriptor.unclaimed.return_to_back(piece);
    }
  }

  const std::int64_t done = descriptor.written + descriptor.pushed;

  is_unfinished_[&descriptor - channel_.descriptors] = done < descriptor.length;
  return done;
}

std::int64_t ChannelWriter::fill_ring(MessageDescriptor& descriptor, const Payload& payload) {
  const std::int64_t length = descriptor.length;
  std::int64_t done = descriptor.written.load(std::memory_order_relaxed);
  TAGLINE_ASSERT(descriptor.is_rendezvous() && done <= length);
  if (!writing_) descriptor.start = ring_written_ - done;
  // At most a lap, so that other messages get their turn.
  for (const std::int64_t end = std::min(length, done + Channel::ring_bytes); done < end;) {
    const std::int64_t at = ring_written_ % Channel::ring_bytes;
    const std::int64_t now =
        std::min({length - done, Channel::chunk_of(length), Channel::ring_bytes - at});
    if (!ring_has_room(now)) break;
    payload.copy(done, channel_.ring + at, now);
    ring_written_ += Channel::padded(now);
    descriptor.written.store(done += now, std::memory_order_release);
  }
  return done;
}

}  // namespace tagline
