// The sending side's view of a process on the same host: how to write into its memory, and the
// channel to it once it has granted one.
#pragma once

#include <memory>

#include "runtime/datatype/shared_writer.hpp"
#include "runtime/transport/active_message.hpp"
#include "runtime/transport/shm/channel.hpp"

namespace tagline {

class ChannelWriter;
class SharedSegment;

// The reply repeats it. A grant goes on with the channel's offset in the receiver's segment, the
// contents of a ready-to-send, and the segment's key.
struct ChannelRequest {
  ProcessId sender;
  ProcessId receiver;
};

class LocalPeer {
 public:
  LocalPeer(const Settings& settings, ChannelRequest pair, bool may_have_channel);
  ~LocalPeer();

  // The UCX datatype through which `writer` is to copy these bytes, or zero if UCX may as well.
  std::uint64_t ucx_type_for(std::int64_t bytes) {
    return writer.leaves_to_memcpy(bytes) ? 0 : byte_type_;
  }

  // Null while there is none.
  ChannelWriter* channel() const { return channel_.get(); }
  const Rts& rts() const { return rts_; }
  // A message could have used a channel. After a few of those, this asks for one.
  void want_channel(AmPort& port, bool is_long);
  void open_channel(std::string_view grant);
  // Must go ahead of a program's message that is as long as a ready-to-send.
  void escape(AmPort& port, Envelope envelope) const;

  SharedWriter writer;

 private:
  std::uint64_t byte_type_;
  ChannelRequest pair_;
  bool may_have_channel_;
  int sends_before_asking_ = 8;  // A receiver has few channels, for those who will use them.
  Rts rts_{};
  Ref<SharedSegment> segment_;
  std::unique_ptr<ChannelWriter> channel_;
};

}  // namespace tagline
