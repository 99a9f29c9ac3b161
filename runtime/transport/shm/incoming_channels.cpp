#include "runtime/transport/shm/incoming_channels.hpp"

#include <algorithm>

#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/shm/local_peer.hpp"
#include "runtime/transport/ucx/worker.hpp"

namespace tagline {

IncomingChannels::IncomingChannels(const Worker& worker, const Directory& directory, AmPort& port,
                                   std::int64_t most)
    : worker_(worker), directory_(directory), port_(port) {
  const Job& job = directory.job();
  const std::int64_t local_peers = job.placement.ranks_on_host(job.placement.host_of(job.rank)) - 1;
  most_ = worker.tuning().copies_within_host() ? std::min(local_peers, most) : 0;
  port.set_handler(AmType::channel_request, this);
  port.set_handler(AmType::escape, this);
}

bool IncomingChannels::preview(ActiveMessage& message) {
  std::string_view payload = message.payload;
  if (message.type == AmType::escape) matcher_.add(take<Escape>(payload));
  return message.type != AmType::escape;
}

void IncomingChannels::handle(ActiveMessage& message) {
  std::string_view payload = message.payload;
  const auto request = take<ChannelRequest>(payload);
  port_.send(message.sender, AmType::channel_reply, text(bytes_of(request), grant(request.sender)));
}

// Empty if there is no channel left, or no memory.
std::string IncomingChannels::grant(ProcessId sender) {
  if (!segment_ && most_ > 0) segment_ = SharedSegment::create(worker_, most_ * sizeof(Channel));
  if (!segment_) most_ = 0;
  if (senders_.size() == most_) return {};
  const std::size_t offset = senders_.size() * sizeof(Channel);
  if (senders_.contains(sender)) return {};
  auto reader = std::make_unique<ChannelReader>(*new (segment_->data() + offset) Channel);
  senders_[sender] = reader.get();
  matcher_.add(std::move(reader));
  return text(bytes_of(offset), bytes_of(own_rts()), segment_->key());
}

}  // namespace tagline
