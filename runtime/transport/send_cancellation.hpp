// Taking back a send that no receive has matched. UCX cannot, so the sender asks the receiver,
// which drops the message if it still has it.
//
// A message carries nothing that names it. But those with one envelope arrive and are matched in
// order, so the sender says how many it has sent since, and the receiver counts from the newest.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/transport/flow_control.hpp"

namespace tagline {

// The reply repeats it.
struct CancelRequest {
  Envelope envelope;
  std::int64_t sent_since;
  std::uint64_t question;
  // The receiver fills in the message, if it has found it.
  ucp_recv_desc* found;
};

class CancellableSend;

// The sender's side.
class SendCancellations final : private AmHandler {
 public:
  SendCancellations(AmPort& port, SendCredits& credits);

  // Must be told of every message, in the order in which they were given to the Sender.
  void count(ProcessId to, Envelope envelope) noexcept {
    if (rarely(!all_series_.empty())) count_in_series({to, envelope.bits});
  }
  // For an unfinished send, just after it was counted.
  void enrol(CancellableSend& send, ProcessId to, Envelope envelope) noexcept;
  // It ends as cancelled or as delivered. That takes a poll by its receiver, but no receive.
  void cancel(CancellableSend& send);

  // The process has gone, and will answer no question.
  void abandon(ProcessId receiver);

 private:
  friend class CancellableSend;
  using Key = std::pair<ProcessId, std::uint64_t>;
  struct Hash {
    std::size_t operator()(Key key) const noexcept {
      return key.second ^ static_cast<std::uint64_t>(key.first) * 0x9e3779b97f4a7c15;
    }
  };
  // The messages to one process with one envelope, for as long as one of them is enrolled.
  struct Series {
    std::int64_t sent = 0;
    std::int64_t enrolled = 0;
    std::vector<std::int64_t> withdrawn;  // By number, in order.
  };
  using AllSeries = std::unordered_map<Key, Series, Hash>;

  void count_in_series(Key key) noexcept;
  void handle(ActiveMessage& reply) override;
  static void settle(CancellableSend& send, bool is_cancelled);

  AllSeries all_series_;
  AmPort& port_;
  SendCredits& credits_;
  std::uint64_t last_question_ = 0;
  std::map<std::uint64_t, CancellableSend*> asked_;
};

class CancellableSend : public Transfer {
 protected:
  ~CancellableSend() = default;
  // In place of completed().
  virtual void ended() noexcept = 0;

 private:
  friend class SendCancellations;
  enum class Stage : std::uint8_t { sending, asked, asked_and_sent, refused, cancelled };

  void completed() noexcept final;

  Stage stage_ = Stage::sending;
  SendCancellations* enrolled_in_ = nullptr;
  SendCancellations::AllSeries::value_type* series_ = nullptr;
  std::int64_t number_ = 0;
};

}  // namespace tagline
