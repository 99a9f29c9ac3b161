// The one send path. Every tag message takes it: credits, then choose() for its protocol, and one
// switch in start() that carries that out.
#pragma once

#include "runtime/base/counters.hpp"
#include "runtime/base/function_ref.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/endpoints.hpp"
#include "runtime/transport/flow_control.hpp"
#include "runtime/transport/send_cancellation.hpp"

namespace tagline {

// Gives an unfinished send the transfer that it is to complete.
using Attach = FunctionRef<void(Transfer&)>;

class Sender final : private AmHandler {
 public:
  Sender(Worker& worker, Endpoints& endpoints, AmPort& port, Activity& activity);
  ~Sender();

  void send(ProcessId to, Envelope envelope, const Buffer& data, Delivery delivery,
            Transfer& transfer);

  // The same for a caller whose transfer is dear to make, since most sends end at once. For any
  // other it calls `if_unfinished(Attach)`.
  template <std::invocable<Attach> IfUnfinished>
  void send(ProcessId to, Envelope envelope, const Buffer& data, Delivery delivery,
            const IfUnfinished& if_unfinished) {
    if (rarely(!data.is_contiguous() || !SendCredits::try_spend(peers_[to], data.bytes()))) {
      // Copies, made field by field, let the originals stay in registers on the usual way.
      const Buffer copy{data.base, data.count, data.type};
      if_unfinished(
          [=, this](Transfer& transfer) { send(to, envelope, copy, delivery, transfer); });
    } else if (const Started started = start(to, envelope, data.start(), data.bytes(), delivery);
               rarely(started.waiter || started.ucx_status != 0)) {
      if_unfinished([started](Transfer& transfer) { attach(started, transfer); });
    }
  }

  // Protocol::inlined, for a caller that cannot fail. False, with nothing done, unless that is the
  // protocol and the message has gone.
  bool try_inline(ProcessId to, Envelope envelope, const void* data, std::int64_t bytes) noexcept {
    Peer& peer = peers_[to];
    if (rarely(!fits_inline(bytes)) || rarely(peer.credits < pinned_by(bytes)) ||
        rarely(send_at_once(peer.endpoint, data, bytes, envelope))) {
      return false;
    }
    peer.credits -= pinned_by(bytes);
    counters.count_send(bytes);
    cancellations_.count(to, envelope);
    return true;
  }

  // Whether a channel rendezvous is matched and has data left, which stream() then moves.
  bool is_streaming() const { return !streams_.empty(); }
  // True if any data moved. `is_idle` says that this process has none to receive.
  bool stream(bool is_idle);

  SendCancellations& cancellations() { return cancellations_; }
  SendCredits& credits() { return credits_; }
  const SendCredits& credits() const { return credits_; }
  // Held-back ones too.
  std::vector<PendingSend> unfinished() const;

  // The rest is in sender_losses.cpp.

  // Ends the sends to a process that has gone.
  void abandon(Loss gone);

  // Ends as lost the sends that `is_chosen`, whose receivers may be alive. UCX cannot let go of
  // those that it has, so their receivers are asked to drop all of that sender's messages in the
  // context.
  void recall(FunctionRef<bool(ProcessId to, Envelope)> is_chosen, Loss loss);

  // Only that request, for sends that are complete.
  void recall(ProcessId to, Envelope envelope);

 private:
  class Rendezvous;
  struct Started {
    Transfer** waiter;  // Where its transfer belongs. Null if it has ended.
    int ucx_status;
  };

  static bool fits_inline(std::int64_t bytes) {
    return usually(bytes <= inline_bytes) && usually(bytes != rts_bytes);
  }
  Protocol choose(const Send& send, LocalPeer* local);
  Started start(const Send& send);
  Started start(ProcessId to, Envelope envelope, const void* data, std::int64_t bytes,
                Delivery delivery);
  std::uint64_t ucx_type_for(const Send& send, LocalPeer* local) const;
  Started start_in_ucx(const Send& send, std::uint64_t ucx_type);
  Started start_channel_eager(const Send& send, LocalPeer& local);
  Started start_channel_rendezvous(const Send& send, LocalPeer& local);
  static void attach(Started started, Transfer& transfer);
  [[gnu::cold]] Started failed(ProcessId to, int ucx_status) noexcept;
  [[gnu::cold]] void refuse(ProcessId to, Transfer& transfer);
  // Null if it has gone.
  static void* send_at_once(ucp_ep* endpoint, const void* data, std::int64_t bytes,
                            Envelope envelope) noexcept;
  void handle(ActiveMessage& channel_reply) override;

  Peers& peers_;
  std::vector<std::unique_ptr<Rendezvous>> streams_;
  Activity& activity_;
  Endpoints& endpoints_;
  AmPort& port_;
  std::uint64_t stream_type_;
  std::uint64_t local_byte_type_;
  bool moves_gpu_memory_;
  SendCredits credits_;
  SendCancellations cancellations_;
};

}  // namespace tagline
