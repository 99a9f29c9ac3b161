#include "runtime/transport/shm/local_peer.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/transport/shm/channel_writer.hpp"
#include "runtime/transport/shm/shared_segment.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/stream_type.hpp"

namespace tagline {

LocalPeer::LocalPeer(const Settings& settings, ChannelRequest pair, bool may_have_channel)
    : writer(settings),
      byte_type_(create_byte_type(&writer)),
      pair_(pair),
      may_have_channel_(may_have_channel) {}

LocalPeer::~LocalPeer() { ucx.ucp_dt_destroy(byte_type_); }

void LocalPeer::want_channel(AmPort& port, bool is_long) {
  if (!may_have_channel_ || sends_before_asking_ == 0) return;
  sends_before_asking_ = is_long ? 0 : sends_before_asking_ - 1;
  if (sends_before_asking_ == 0)
    port.send(pair_.receiver, AmType::channel_request, bytes_of(pair_));
}

void LocalPeer::open_channel(std::string_view grant) {
  if (!grant.empty()) {
    const auto offset = take<std::size_t>(grant);
    rts_ = take<Rts>(grant);
    segment_ = SharedSegment::attach(grant);
    if (segment_)
      channel_ =
          std::make_unique<ChannelWriter>(*reinterpret_cast<Channel*>(segment_->data() + offset));
  }
  may_have_channel_ = channel_ != nullptr;
}

void LocalPeer::escape(AmPort& port, Envelope envelope) const {
  if (!may_have_channel_) return;
  port.send(pair_.receiver, AmType::escape,
            bytes_of(Escape{envelope, channel_ ? channel_->published() : 0}));
}

}  // namespace tagline
