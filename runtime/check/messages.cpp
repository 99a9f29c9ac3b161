#include "runtime/check/messages.hpp"

#include <algorithm>

namespace tagline::check {
namespace {

// Streams that are idle keep their memory while there are no more than this.
constexpr std::size_t most_idle_streams = 1024;

struct SendNotice {
  Envelope envelope;
  Signature signature;
};

void tell_of_send(Topic topic, Comm& comm, const p2p::Outgoing& message, Site& site) {
  const SendNotice notice{comm.envelope_to(message.destination, message.tag),
                          Signature::of(message.data)};
  send_control(comm.services(), comm.peers().process(message.destination), topic, site,
               bytes_of(notice));
}

}  // namespace

void Messages::send(Comm& comm, const p2p::Outgoing& message, Site& site) {
  tell_of_send(Topic::send, comm, message, site);
}

void Messages::lose_send(Comm& comm, const p2p::Outgoing& message, Site& site) {
  tell_of_send(Topic::lost_send, comm, message, site);
}

void Messages::read(const ControlMessage& control) {
  std::string_view body = control.body;
  const auto notice = take<SendNotice>(body);
  Stream& stream = streams_[notice.envelope.bits];
  stream.is_lost |= control.topic == Topic::lost_send;
  stream.sends.push_back({notice.signature, control.from, control.site});
  pair_up(notice.envelope);
}

Ref<PostedReceive> Messages::post(Pattern pattern, const Site& site) {
  auto receive = make<PostedReceive>();
  receive->order = ++receives_posted_;
  receive->pattern = pattern;
  receive->site = &site;
  if (is_exact(pattern)) {
    streams_[pattern.envelope.bits].receives.push_back(receive);
  } else {
    wildcards_.emplace_hint(wildcards_.end(), receive->order, pattern);
  }
  return receive;
}

void Messages::complete(PostedReceive& receive, const Comm& comm, const Buffer& room,
                        const Status& status) {
  const bool has_message = !status.cancelled && status.source >= 0;
  if (!has_message && !status.cancelled) return lose_receive(receive);
  receive.is_complete = true;
  receive.room = has_message ? room.bytes() : -1;
  receive.received = Signature::of(*room.type, status.bytes);
  if (is_exact(receive.pattern)) return pair_up(receive.pattern.envelope);
  if (has_message) {
    const Envelope envelope = comm.pattern_from(status.source, status.tag).envelope;
    auto& receives = streams_[envelope.bits].receives;
    receives.insert(std::ranges::upper_bound(receives, receive.order, {},
                                             [](const auto& one) { return one->order; }),
                    &receive);
    pair_up(envelope);
  }
  end_wildcard(receive);
}

void Messages::lose_receive(const PostedReceive& receive) {
  if (is_exact(receive.pattern)) {
    streams_[receive.pattern.envelope.bits].is_lost = true;
  } else {
    lost_patterns_.emplace(receive.pattern.envelope.bits, receive.pattern.mask);
    end_wildcard(receive);
  }
}

void Messages::end_wildcard(const PostedReceive& receive) {
  wildcards_.erase(receive.order);
  for (const std::uint64_t envelope : std::exchange(behind_wildcards_, {})) pair_up({envelope});
}

bool Messages::may_be_behind_wildcard(Envelope envelope, const PostedReceive& receive) const {
  return std::any_of(wildcards_.begin(), wildcards_.lower_bound(receive.order),
                     [&](const auto& earlier) { return earlier.second.accepts(envelope); });
}

void Messages::pair_up(Envelope envelope) {
  Stream& stream = streams_[envelope.bits];
  auto& [sends, receives, is_lost] = stream;
  for (const auto& [bits, mask] : lost_patterns_)
    is_lost |= Pattern{{bits}, mask}.accepts(envelope);
  for (; !is_lost && !receives.empty() && receives.front()->is_complete; receives.pop_front()) {
    const PostedReceive& receive = *receives.front();
    if (receive.room < 0) continue;  // It was cancelled.
    if (sends.empty()) break;
    if (may_be_behind_wildcard(envelope, receive)) {
      behind_wildcards_.insert(envelope.bits);
      break;
    }
    const Sent& sent = sends.front();
    // The receive has told the program of a message that was too long.
    if (sent.signature.bytes <= receive.room && !sent.signature.matches(receive.received)) {
      accuse("a send and its receive have different type signatures",
             {{sent.from, sent.site,
               text("sends ", sent.signature.in_words(), " with tag ", envelope.tag())},
              own_part(*receive.site, text("takes that as ", receive.received.in_words()))});
    }
    sends.pop_front();
  }
  if (is_lost) {
    sends.clear();
    receives.clear();
  } else if (sends.empty() && receives.empty() && streams_.size() > most_idle_streams) {
    streams_.erase(envelope.bits);
  }
}

void Messages::check_all_received() const {
  for (const auto& [bits, stream] : streams_) {
    if (stream.is_lost || stream.sends.empty()) continue;
    const Sent& sent = stream.sends.front();
    std::vector<Party> parties{
        {sent.from, sent.site,
         text("sends ", sent.signature.in_words(), " with tag ", Envelope{bits}.tag())}};
    if (!stream.receives.empty())
      parties.push_back(own_part(*stream.receives.front()->site, "only claims it"));
    accuse(text("a message to rank ", standing().self, " was never received"), parties);
  }
}

}  // namespace tagline::check
