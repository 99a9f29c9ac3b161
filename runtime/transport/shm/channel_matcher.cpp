#include "runtime/transport/shm/channel_matcher.hpp"

namespace tagline {

ChannelMatcher::Message* ChannelMatcher::find(Envelope envelope, const ucp_recv_desc* claim) {
  for (auto& reader : readers_) {
    if (Message* message = reader->find(envelope, claim)) {
      std::swap(reader, readers_.front());
      return message;
    }
  }
  return nullptr;
}

ChannelMatcher::Message* ChannelMatcher::oldest(Envelope envelope, bool takes_it) {
  Message* message = find(envelope, nullptr);
  const auto escape = escapes_.lower_bound(envelope.bits);
  if (escape == escapes_.end() || escape->first != envelope.bits) return message;
  if (message && message->number <= escape->second) return message;
  if (takes_it) escapes_.erase(escape);
  return nullptr;
}

[[gnu::noinline]] std::int64_t ChannelMatcher::probe(Envelope envelope, ucp_recv_desc* claim) {
  Message* message = oldest(envelope, claim != nullptr);
  if (!message) return rts_bytes;
  message->claim = claim;
  return message->length;
}

ChannelMatcher::Message* ChannelMatcher::match(Envelope envelope, const ucp_recv_desc* claim) {
  Message* message = claim ? find(envelope, claim) : oldest(envelope, true);
  if (message) message->is_matched = true;
  return message;
}

}  // namespace tagline
