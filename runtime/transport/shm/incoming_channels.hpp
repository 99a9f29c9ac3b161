// The channels that lead to this process. It grants them, and owns their memory.
#pragma once

#include <map>
#include "runtime/transport/active_message.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/transport/shm/channel_matcher.hpp"
#include "runtime/transport/shm/shared_segment.hpp"

namespace tagline {

class IncomingChannels final : private AmHandler {
 public:
  IncomingChannels(const Worker& worker, const Directory& directory, AmPort& port,
                   std::int64_t most);

  // Whether the sender has a channel, or could yet get one.
  bool may_come_from(ProcessId sender) const {
    return senders_.contains(sender) || (senders_.size() < most_ && directory_.is_local(sender));
  }
  ChannelMatcher& matcher() { return matcher_; }

  void close(Loss death) {
    if (const auto found = senders_.find(death.dead); found != senders_.end())
      found->second->close(death);
  }

 private:
  bool preview(ActiveMessage& message) override;
  void handle(ActiveMessage& message) override;
  std::string grant(ProcessId sender);

  const Worker& worker_;
  const Directory& directory_;
  AmPort& port_;
  std::size_t most_;
  Ref<SharedSegment> segment_;  // One for all, since a host has only so many.
  std::map<ProcessId, ChannelReader*> senders_;
  ChannelMatcher matcher_;
};

}  // namespace tagline
