// The sender's state of a rendezvous through a channel.
#pragma once

#include "runtime/base/log.hpp"
#include "runtime/transport/sender.hpp"
#include "runtime/transport/shm/channel_writer.hpp"

namespace tagline {

inline Payload payload_of(const Send& send, LocalPeer& local) {
  return {send.data, send.stream, &local.writer};
}

// Its ready-to-send is synchronous, so the end of that says that the data is wanted.
class Sender::Rendezvous final : public Transfer, public Pooled {
 public:
  Rendezvous(Sender& sender, const Send& of, LocalPeer& to)
      : send(of),
        local(to),
        descriptor(to.channel()->publish(of.envelope, of.bytes, payload_of(of, to))),
        sender_(sender) {}

  void finish(int ucx_status) const noexcept {
    ++sender_.activity_.changes;
    if (waiter) waiter->end(ucx_status);
  }

  const Send send;
  LocalPeer& local;
  MessageDescriptor& descriptor;
  Transfer* waiter = nullptr;
  std::int64_t written = 0;

 private:
  void completed() noexcept override {
    std::unique_ptr<Rendezvous> self(this);
    if (outcome() == Outcome::lost) return waiter->lose(loss());
    if (outcome() != Outcome::delivered) return finish(ucx_status_);
    ++sender_.activity_.unfinished_sends;
    ++sender_.activity_.starts;
    or_die([&] { sender_.streams_.push_back(std::move(self)); });
  }

  Sender& sender_;
};

}  // namespace tagline
