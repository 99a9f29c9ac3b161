// Receiving, probing and cancelling. UCX matches; where it has matched a ready-to-send, the data
// then comes from a channel.
#pragma once

#include <list>

#include "runtime/base/function_ref.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/casualties.hpp"
#include "runtime/transport/endpoints.hpp"
#include "runtime/transport/flow_control.hpp"
#include "runtime/transport/shm/incoming_channels.hpp"

namespace tagline {

// A message that a probe found. `handle` is null if there was none.
struct Arrival {
  explicit operator bool() const { return handle != nullptr; }

  ucp_recv_desc* handle = nullptr;
  Envelope envelope{};
  std::int64_t bytes = 0;
};

class Receiver final : private AmHandler {
 public:
  Receiver(Worker& worker, const Directory& directory, Casualties& casualties, AmPort& port,
           Activity& activity, const Settings& settings);

  void receive(Pattern pattern, const Buffer& room, Transfer& transfer) {
    post(pattern, prepare(room, transfer), transfer);
  }
  // For room that the program may read meanwhile: it only ever holds old bytes and the message's.
  void receive_watched(ProcessId from, Pattern pattern, const Buffer& room, Transfer& transfer);

  // peek() leaves the message in place. What claim() finds must be passed to receive().
  Arrival peek(Pattern pattern);
  Arrival claim(Pattern pattern);
  // True only if peek() would find nothing.
  bool has_none(Pattern pattern) noexcept;
  void receive(const Arrival& claimed, const Buffer& room, Transfer& transfer) {
    post(claimed, prepare(room, transfer), transfer);
  }
  // Drops the messages that have arrived and fit the pattern.
  void discard(Pattern pattern);

  // A receive that has met no message completes as cancelled.
  void cancel(Transfer& transfer);
  // The same, but perhaps only in cancel_gathered(). `owner` keeps the transfer in being until
  // then.
  void cancel_soon(Transfer& transfer, const Object& owner);
  bool has_cancellations() const { return !cancellations_.empty(); }
  void cancel_gathered() noexcept;
  void drop_cancellations() noexcept { cancellations_.clear(); }

  // Whether a matched message has data left in a channel, which stream() then moves.
  bool is_streaming() const { return !streams_.empty(); }
  // True if any data moved.
  bool stream();

  Backlog& backlog() { return backlog_; }
  const Backlog& backlog() const { return backlog_; }

  // The rest is in receiver_losses.cpp.

  // Whether an unfinished receive is lost. Once it is matched, the pattern is its message's
  // envelope, and only the sender's death can end it.
  using Judge = FunctionRef<std::optional<Loss>(const Transfer&, Pattern, bool is_matched)>;
  void review(Judge judge);

  // Ends one receive as lost, unless it is over, or a living sender's message has matched it.
  void give_up(Transfer& transfer, Loss loss, bool has_sender_died);

  void close_channel(Loss death) { channels_.close(death); }

 private:
  struct Cancellation {
    std::uint64_t age;
    Transfer* transfer;
    Ref<const Object> owner;
  };

  // Gives what UCX is to take as the receive's buffer.
  void* prepare(const Buffer& room, Transfer& transfer) {
    if (!room.is_contiguous()) [[unlikely]] {
      return open_stream(room.base, room.count, *room.type, transfer);
    }
    transfer.capacity_ = room.bytes();
    return room.start();
  }
  void* open_stream(void* base, std::int64_t count, const Datatype& type, Transfer& transfer) const;
  static Sink sink_of(const Transfer& transfer) {
    return {transfer.room_, transfer.stream_.get(), transfer.received_bytes()};
  }
  void post(Pattern pattern, void* data, Transfer& transfer);
  void post(const Arrival& claimed, void* data, Transfer& transfer);
  template <class Start>
  void start(Pattern pattern, void* data, Transfer& transfer, Start start_in_ucx);
  void matched(void* ucx_request, int ucx_status, Transfer& transfer) noexcept;
  void matched_otherwise(void* ucx_request, int ucx_status, Transfer& transfer) noexcept;
  bool continue_in_channel(Transfer& transfer) noexcept;
  bool read(ChannelReader::Message& message, Transfer& transfer);
  void count(std::int64_t bytes);
  Arrival probe(Pattern pattern, bool claims);
  Arrival probe_in_ucx(Pattern pattern, bool claims);
  Arrival probe_set_aside(Pattern pattern, bool claims);
  bool withdraw(Transfer& transfer);
  Envelope envelope_matched_by(const Transfer& transfer);
  static void abandon(Transfer& transfer, Loss loss);

  // For a CancelRequest, or the Pattern of a recall.
  bool preview(ActiveMessage& message) override;
  void handle(ActiveMessage& message) override;

  ucp_worker* worker_;
  Activity& activity_;
  AmPort& port_;
  Casualties& casualties_;
  bool is_cancelling_ = false;
  std::optional<std::ptrdiff_t> match_offset_;
  Backlog backlog_;
  // What had to be claimed to reach a cancelled message. It is older than anything that UCX has
  // from the same senders, so receives and probes look here first.
  std::list<Arrival> set_aside_;
  std::vector<std::pair<ChannelReader::Message*, Transfer*>> streams_;
  std::vector<Cancellation> cancellations_;
  std::uint64_t stream_type_;
  bool moves_gpu_memory_;
  IncomingChannels channels_;
};

}  // namespace tagline
