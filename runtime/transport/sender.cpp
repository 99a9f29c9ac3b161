#include "runtime/transport/sender.hpp"

#include "runtime/base/assert.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/channel_rendezvous.hpp"
#include "runtime/transport/shm/channel_writer.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

constexpr std::uint64_t plain_bytes = 0;  // In place of a UCX datatype.

Send rts_for(const Send& send, const LocalPeer& local, Delivery delivery) {
  return {send.to, send.envelope, local.rts().data(), rts_bytes, delivery};
}

}  // namespace

Sender::Sender(Worker& worker, Endpoints& endpoints, AmPort& port, Activity& activity)
    : peers_(endpoints.peers()),
      activity_(activity),
      endpoints_(endpoints),
      port_(port),
      stream_type_(worker.stream_type()),
      local_byte_type_(worker.local_byte_type()),
      moves_gpu_memory_(worker.tuning().moves_gpu_memory()),
      credits_(port, peers_,
               [this](const Send& held, Transfer& transfer) { attach(start(held), transfer); }),
      cancellations_(port, credits_) {
  port.set_handler(AmType::channel_reply, this);
}

Sender::~Sender() = default;

void Sender::send(ProcessId to, Envelope envelope, const Buffer& data, Delivery delivery,
                  Transfer& transfer) {
  if (rarely(!endpoints_.try_connect(to))) return refuse(to, transfer);
  Peer& peer = peers_[to];
  Send send{to, envelope, nullptr, 0, delivery};
  if (data.is_contiguous()) {
    send.data = data.start();
    send.bytes = data.bytes();
  } else {
    transfer.stream_ = Stream::open(data, peer.local ? &peer.local->writer : nullptr);
    send.bytes = transfer.stream_->size();
    send.data = moves_gpu_memory_ ? transfer.stream_->start_on_gpu() : nullptr;
    send.is_on_gpu = send.data != nullptr;
    if (send.bytes > 0 && !send.is_on_gpu) send.stream = transfer.stream_.get();
  }
  cancellations_.count(to, envelope);
  if (SendCredits::try_spend(peers_[to], send.bytes) || credits_.borrow_or_hold(send, transfer)) {
    attach(start(send), transfer);
  }
}

void Sender::attach(Started started, Transfer& transfer) {
  if (!started.waiter) return transfer.end(started.ucx_status);
  *started.waiter = &transfer;
}

[[gnu::always_inline]] inline Protocol Sender::choose(const Send& send, LocalPeer* local) {
  if (fits_inline(send.bytes) && !send.stream && !send.is_on_gpu) return Protocol::inlined;
  const bool is_long = send.bytes >= rendezvous_bytes;
  // A channel would not keep whole the pieces that a callback packed.
  if (local && send.bytes >= channel_bytes && !send.is_on_gpu &&
      !(send.stream && send.stream->has_pieces())) {
    ChannelWriter* channel = local->channel();
    if (!channel) local->want_channel(port_, is_long);
    if (channel && channel->has_room_for(send.bytes)) {
      return is_long ? Protocol::channel_rendezvous : Protocol::channel_eager;
    }
  }
  return is_long ? Protocol::ucx_rendezvous : Protocol::eager;
}

inline std::uint64_t Sender::ucx_type_for(const Send& send, LocalPeer* local) const {
  if (send.stream) return stream_type_;
  if (send.is_on_gpu) return plain_bytes;
  if (const std::uint64_t streamed = local ? local->ucx_type_for(send.bytes) : plain_bytes)
    return streamed;
  if (send.bytes < rendezvous_bytes) return plain_bytes;
  return local || send.to == endpoints_.directory().job().rank ? local_byte_type_ : plain_bytes;
}

[[gnu::always_inline]] inline Sender::Started Sender::start_in_ucx(const Send& send,
                                                                   std::uint64_t ucx_type) {
  ucp_request_param_t parameters;
  describe_request(parameters, ucx_type == plain_bytes ? 0 : UCP_OP_ATTR_FIELD_DATATYPE, this);
  if (ucx_type != plain_bytes) parameters.datatype = ucx_type;
  if (send.is_on_gpu) parameters.memory_type = UCS_MEMORY_TYPE_UNKNOWN;
  parameters.cb.send = [](void* ucx_request, ucs_status_t status, void* shared) {
    Sender& sender = *static_cast<Sender*>(shared);
    Activity& activity = sender.activity_;
    Transfer* transfer = Posted::in(ucx_request).transfer;
    if (rarely(status != UCS_OK)) {
      const Started failed = sender.failed(Posted::in(ucx_request).destination, status);
      if (failed.waiter) *failed.waiter = std::exchange(transfer, nullptr);
    }
    Posted::in(ucx_request).leave();
    ++activity.changes;
    --activity.unfinished_sends;
    ucx.ucp_request_free(ucx_request);
    if (transfer) transfer->end(status);
  };
  const auto begin =
      send.delivery == Delivery::synchronous ? ucx.ucp_tag_send_sync_nbx : ucx.ucp_tag_send_nbx;
  void* request = begin(peers_[send.to].endpoint, send.stream ? send.stream : send.data,
                        send.stream ? 1 : send.bytes, send.envelope.bits, &parameters);
  if (usually(!request)) return {};
  if (UCS_PTR_IS_ERR(request)) return failed(send.to, UCS_PTR_STATUS(request));
  Posted& posted = Posted::in(request);
  posted.join(activity_.posted, {send.envelope}, send.to);
  posted.transfer = nullptr;
  ++activity_.unfinished_sends;
  ++activity_.starts;
  return {&posted.transfer, UCS_OK};
}

[[gnu::always_inline]] inline Sender::Started Sender::start(const Send& send) {
  TAGLINE_ASSERT(peers_[send.to].endpoint && peers_[send.to].credits >= 0);
  counters.count_send(send.bytes);
  LocalPeer* local = peers_[send.to].local.get();
  switch (choose(send, local)) {
    case Protocol::inlined: return start_in_ucx(send, plain_bytes);
    case Protocol::eager:
      if (local && rarely(send.bytes == rts_bytes)) local->escape(port_, send.envelope);
      [[fallthrough]];
    case Protocol::ucx_rendezvous: return start_in_ucx(send, ucx_type_for(send, local));
    case Protocol::channel_eager: return start_channel_eager(send, *local);
    case Protocol::channel_rendezvous: return start_channel_rendezvous(Send(send), *local);
  }
  __builtin_unreachable();
}

Sender::Started Sender::start(ProcessId to, Envelope envelope, const void* data, std::int64_t bytes,
                              Delivery delivery) {
  cancellations_.count(to, envelope);
  return start({to, envelope, data, bytes, delivery});
}

// The receiver matches the ready-to-send while the data is being written.
[[gnu::always_inline]] inline Sender::Started Sender::start_channel_eager(const Send& send,
                                                                          LocalPeer& local) {
  ++counters.channel_messages;
  const Payload payload = payload_of(send, local);
  MessageDescriptor& descriptor = local.channel()->publish(send.envelope, send.bytes, payload);
  const Started rts = start_in_ucx(rts_for(send, local, send.delivery), plain_bytes);
  local.channel()->write_eager(descriptor, payload);
  return rts;
}

Sender::Started Sender::start_channel_rendezvous(const Send& send, LocalPeer& local) {
  ++counters.channel_messages;
  auto rendezvous = std::make_unique<Rendezvous>(*this, send, local);
  const Started rts = start_in_ucx(rts_for(send, local, Delivery::synchronous), plain_bytes);
  TAGLINE_ASSERT(rts.waiter || rts.ucx_status != UCS_OK);
  if (!rts.waiter) return rts;
  *rts.waiter = rendezvous.get();
  return {&rendezvous.release()->waiter, UCS_OK};
}

void* Sender::send_at_once(ucp_ep* endpoint, const void* data, std::int64_t bytes,
                           Envelope envelope) noexcept {
  static constexpr ucp_request_param_t parameters{
      .op_attr_mask = UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL | UCP_OP_ATTR_FIELD_MEMORY_TYPE,
      .memory_type = UCS_MEMORY_TYPE_HOST};
  return ucx.ucp_tag_send_nbx(endpoint, data, bytes, envelope.bits, &parameters);
}

bool Sender::stream(bool is_idle) {
  bool moved = false;
  for (const auto& one : streams_) {
    const std::int64_t written = one->local.channel()->write_rendezvous(
        one->descriptor, payload_of(one->send, one->local), is_idle);
    if (written <= one->written) continue;
    counters.bytes_streamed += written - std::exchange(one->written, written);
    moved = true;
  }
  std::erase_if(streams_, [&](const auto& one) {
    if (one->written < one->send.bytes) return false;
    --activity_.unfinished_sends;
    one->finish(UCS_OK);
    return true;
  });
  return moved;
}

void Sender::handle(ActiveMessage& channel_reply) {
  std::string_view payload = channel_reply.payload;
  const auto request = take<ChannelRequest>(payload);
  if (LocalPeer* local = peers_[request.receiver].local.get()) local->open_channel(payload);
}

std::vector<PendingSend> Sender::unfinished() const {
  if (activity_.unfinished_sends == 0 && !credits_.holds_any()) return {};
  std::vector<PendingSend> sends = activity_.pending().sends;
  for (const auto& one : streams_) sends.push_back({one->send.envelope, one->send.to});
  for (const Send& held : credits_.held()) sends.push_back({held.envelope, held.to});
  return sends;
}

}  // namespace tagline
