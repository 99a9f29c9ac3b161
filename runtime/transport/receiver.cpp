#include "runtime/transport/receiver.hpp"

#include <algorithm>

#include "runtime/base/counters.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/transport/send_cancellation.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

bool has_message(int ucx_status) {
  return usually(ucx_status == UCS_OK) || ucx_status == UCS_ERR_MESSAGE_TRUNCATED;
}

class Discarded final : public Transfer, public Pooled {
  void completed() noexcept override { delete this; }
};

}  // namespace

Receiver::Receiver(Worker& worker, const Directory& directory, Casualties& casualties, AmPort& port,
                   Activity& activity, const Settings& settings)
    : worker_(worker.handle()),
      activity_(activity),
      port_(port),
      casualties_(casualties),
      backlog_(port, settings.number(Setting::backlog)),
      stream_type_(worker.stream_type()),
      moves_gpu_memory_(worker.tuning().moves_gpu_memory()),
      channels_(worker, directory, port, settings.number(Setting::pipes)) {
  port.set_handler(AmType::cancel_request, this);
  port.set_handler(AmType::recall, this);
}

inline void Receiver::count(std::int64_t bytes) {
  backlog_.consume(bytes);
  ++counters.messages_received;
  counters.bytes_received += bytes;
}

// UCX has finished the request.
[[gnu::noinline]] void Receiver::matched(void* ucx_request, int ucx_status,
                                         Transfer& transfer) noexcept {
  if (rarely(ucx_status != UCS_OK || transfer.length_ == rts_bytes)) {
    return matched_otherwise(ucx_request, ucx_status, transfer);
  }
  count(transfer.length_);
  ucx.ucp_request_free(ucx_request);
  transfer.end(UCS_OK);
}

[[gnu::noinline]] void Receiver::matched_otherwise(void* ucx_request, int ucx_status,
                                                   Transfer& transfer) noexcept {
  ucx.ucp_request_free(ucx_request);
  if (has_message(ucx_status)) {
    if (transfer.length_ == rts_bytes && continue_in_channel(transfer)) return;
    count(transfer.length_);
  } else {
    transfer.length_ = 0;
    if (casualties_.are_tolerated() && !is_cancelling_) {
      transfer.ucx_request_ = nullptr;
      *casualties_.park(Casualties::some_sender, ucx_status) = &transfer;
      return;
    }
  }
  transfer.end(ucx_status);
}

// True if any data moved. It completes the transfer once all has.
inline bool Receiver::read(ChannelReader::Message& message, Transfer& transfer) {
  const bool moved = message.reader->read(message, sink_of(transfer));
  if (!message.is_done()) return moved;
  if (transfer.stream_) transfer.stream_->flush();
  ++activity_.changes;
  count(transfer.length_);
  transfer.end(transfer.length_ <= transfer.capacity_ ? UCS_OK : UCS_ERR_MESSAGE_TRUNCATED);
  return true;
}

inline bool Receiver::continue_in_channel(Transfer& transfer) noexcept {
  ChannelReader::Message* message = channels_.matcher().match(transfer.envelope_, transfer.claim_);
  if (!message) return false;
  transfer.ucx_request_ = nullptr;
  transfer.length_ = message->length;
  // Such a stream was only there to drop the ready-to-send, and would rule out a single copy.
  if (void* start = transfer.stream_ ? transfer.stream_->contiguous_start() : nullptr) {
    transfer.room_ = start;
    transfer.stream_ = nullptr;
  }
  if (message->is_rendezvous()) {
    message->reader->begin_rendezvous(*message, sink_of(transfer));
  } else if (!transfer.stream_ && read(*message, transfer) && message->is_done()) {
    return true;
  }
  or_die([&] { streams_.emplace_back(message, &transfer); });
  ++activity_.starts;
  return true;
}

bool Receiver::stream() {
  bool moved = false;
  auto kept = streams_.begin();
  for (const auto& [message, transfer] : streams_) {
    const bool has_moved = read(*message, *transfer);
    moved |= has_moved;
    if (const auto& death = message->reader->death(); !has_moved && death.has_value())
        [[unlikely]] {
      ++activity_.changes;
      transfer->lose(*death);
      moved = true;
    } else if (!message->is_done()) {
      *kept++ = {message, transfer};
    }
  }
  streams_.erase(kept, streams_.end());
  return moved;
}

// If UCX takes a GPU's memory itself, the stream is for what comes through a channel.
void* Receiver::open_stream(void* base, std::int64_t count, const Datatype& type,
                            Transfer& transfer) const {
  transfer.stream_ = Stream::open({base, count, &type});
  transfer.capacity_ = transfer.stream_->size();
  void* direct = moves_gpu_memory_ ? transfer.stream_->start_on_gpu() : nullptr;
  return direct ? direct : transfer.stream_.get();
}

// Immediate completion is turned off, because UCX before 1.16 then omits the sender and length.
template <class Start>
[[gnu::always_inline]] inline void Receiver::start(Pattern pattern, void* data, Transfer& transfer,
                                                   Start start_in_ucx) {
  ucp_request_param_t parameters;
  describe_request(parameters, UCP_OP_ATTR_FLAG_NO_IMM_CMPL, &transfer);
  parameters.cb.recv = [](void* ucx_request, ucs_status_t status,
                          const ucp_tag_recv_info_t* message, void* receiving) {
    Transfer& one = *static_cast<Transfer*>(receiving);
    one.envelope_ = {message->sender_tag};
    one.length_ = static_cast<std::int64_t>(message->length);
    // While the starting call is under way, it is the one to finish up.
    if (!one.ucx_request_) {
      one.is_complete_ = true;
      one.ucx_status_ = static_cast<std::int8_t>(status);
      return;
    }
    Posted::in(ucx_request).leave();
    ++one.receiver_->activity_.changes;
    one.receiver_->matched(ucx_request, status, one);
  };
  std::size_t items = transfer.capacity_;
  if (transfer.stream_) [[unlikely]] {
    if (data == transfer.stream_.get()) {
      items = 1;
      parameters.op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE;
      parameters.datatype = stream_type_;
    } else {
      parameters.memory_type = UCS_MEMORY_TYPE_UNKNOWN;
    }
  }
  transfer.room_ = data;
  transfer.receiver_ = this;
  transfer.is_complete_ = false;
  ++activity_.starts;

  void* request = start_in_ucx(items, parameters);

  if (UCS_PTR_IS_ERR(request)) [[unlikely]] {
    transfer.end(UCS_PTR_STATUS(request));
  } else if (transfer.is_complete_) {
    matched(request, transfer.ucx_status_, transfer);
  } else {
    transfer.ucx_request_ = request;
    Posted::in(request).join(activity_.posted, pattern, Posted::no_destination);
    Posted::in(request).age = activity_.starts;
    Posted::in(request).transfer = &transfer;
  }
}

void Receiver::post(Pattern pattern, void* data, Transfer& transfer) {
  if (rarely(!set_aside_.empty())) {
    if (const Arrival older = probe_set_aside(pattern, true)) return post(older, data, transfer);
  }
  transfer.claim_ = nullptr;
  start(pattern, data, transfer, [&](std::size_t items, ucp_request_param_t& how) {
    return ucx.ucp_tag_recv_nbx(worker_, data, items, pattern.envelope.bits, pattern.mask, &how);
  });
}

[[gnu::noinline]] void Receiver::post(const Arrival& claimed, void* data, Transfer& transfer) {
  transfer.claim_ = claimed.handle;
  start({claimed.envelope}, data, transfer, [&](std::size_t items, ucp_request_param_t& how) {
    return ucx.ucp_tag_msg_recv_nbx(worker_, data, items, claimed.handle, &how);
  });
}

// UCX would put a ready-to-send into contiguous room, whereas a stream drops it.
void Receiver::receive_watched(ProcessId from, Pattern pattern, const Buffer& room,
                               Transfer& transfer) {
  if (!channels_.may_come_from(from)) return receive(pattern, room, transfer);
  open_stream(room.base, room.count, *room.type, transfer);
  post(pattern, transfer.stream_.get(), transfer);
}

[[gnu::noinline]] Arrival Receiver::probe_set_aside(Pattern pattern, bool claims) {
  const auto found = std::ranges::find_if(
      set_aside_, [&](const Arrival& one) { return pattern.accepts(one.envelope); });
  if (found == set_aside_.end()) return {};
  const Arrival arrival = *found;
  if (claims) set_aside_.erase(found);
  return arrival;
}

inline Arrival Receiver::probe(Pattern pattern, bool claims) {
  if (rarely(!set_aside_.empty())) {
    if (const Arrival older = probe_set_aside(pattern, claims)) return older;
  }
  return probe_in_ucx(pattern, claims);
}

inline Arrival Receiver::probe_in_ucx(Pattern pattern, bool claims) {
  ucp_tag_recv_info_t found;
  ucp_tag_message_h handle =
      ucx.ucp_tag_probe_nb(worker_, pattern.envelope.bits, pattern.mask, claims ? 1 : 0, &found);
  if (!handle) return {};
  const Envelope envelope{found.sender_tag};
  const auto bytes = static_cast<std::int64_t>(found.length);
  if (usually(bytes != rts_bytes)) return {handle, envelope, bytes};
  return {handle, envelope, channels_.matcher().probe(envelope, claims ? handle : nullptr)};
}

bool Receiver::has_none(Pattern pattern) noexcept {
  ucp_tag_recv_info_t found;
  return set_aside_.empty() &&
         !ucx.ucp_tag_probe_nb(worker_, pattern.envelope.bits, pattern.mask, 0, &found);
}

Arrival Receiver::peek(Pattern pattern) { return probe(pattern, false); }

Arrival Receiver::claim(Pattern pattern) { return probe(pattern, true); }

void Receiver::discard(Pattern pattern) {
  while (const Arrival message = claim(pattern)) {
    receive(message, byte_buffer(nullptr, 0), *new Discarded);
  }
}

// UCX gives up only the oldest message that fits a pattern. Those with other tags are claimed too,
// since a wildcard must still meet them in order.
bool Receiver::preview(ActiveMessage& message) {
  if (message.type == AmType::recall) return true;
  std::string_view payload = message.payload;
  auto request = take<CancelRequest>(payload);
  const Pattern any_tag{request.envelope, ~std::uint64_t{Envelope::tag_mask}};
  while (const Arrival older = probe_in_ucx(any_tag, true)) set_aside_.push_back(older);
  std::int64_t newer = 0;
  for (auto one = set_aside_.end(); one != set_aside_.begin() && !request.found;) {
    if ((--one)->envelope.bits != request.envelope.bits || newer++ < request.sent_since) continue;
    request.found = one->handle;
    one = set_aside_.erase(one);
  }
  message.payload = bytes_of(request);
  return true;
}

void Receiver::handle(ActiveMessage& message) {
  std::string_view payload = message.payload;
  if (message.type == AmType::recall) return discard(take<Pattern>(payload));
  const auto request = take<CancelRequest>(payload);
  if (request.found)
    receive(Arrival{request.found, request.envelope}, byte_buffer(nullptr, 0), *new Discarded);
  port_.send(message.sender, AmType::cancel_reply, message.payload);
}

void Receiver::cancel(Transfer& transfer) {
  is_cancelling_ = true;
  if (transfer.ucx_request_) ucx.ucp_request_cancel(worker_, transfer.ucx_request_);
  is_cancelling_ = false;
}

// UCX looks for the receive in a queue, from the oldest on. To cancel many in any other order would
// take quadratic time, so those far from the front are gathered until the next poll.
void Receiver::cancel_soon(Transfer& transfer, const Object& owner) {
  if (!transfer.ucx_request_) return;
  constexpr int near_front = 32;
  const Posted& sought = Posted::in(transfer.ucx_request_);
  const Posted* older = &activity_.posted;
  for (int steps = 0; steps < near_front; ++steps) {
    older = older->previous;
    if (older == &sought) return cancel(transfer);
  }
  cancellations_.push_back({sought.age, &transfer, &owner});
  ++activity_.starts;
}

void Receiver::cancel_gathered() noexcept {
  std::vector<Cancellation> due = std::move(cancellations_);
  std::ranges::sort(due, {}, &Cancellation::age);
  for (const auto& [age, transfer, owner] : due) {
    // A persistent receive may have met its message since, and been started again.
    if (transfer->ucx_request_ && Posted::in(transfer->ucx_request_).age == age) cancel(*transfer);
  }
}

}  // namespace tagline
