#include "runtime/transport/send_cancellation.hpp"

#include <algorithm>

#include "runtime/base/log.hpp"
#include "runtime/base/wire.hpp"

namespace tagline {

SendCancellations::SendCancellations(AmPort& port, SendCredits& credits)
    : port_(port), credits_(credits) {
  port.set_handler(AmType::cancel_reply, this);
}

[[gnu::noinline]] void SendCancellations::count_in_series(Key key) noexcept {
  if (const auto found = all_series_.find(key); found != all_series_.end()) ++found->second.sent;
}

void SendCancellations::enrol(CancellableSend& send, ProcessId to, Envelope envelope) noexcept {
  send.series_ = or_die([&] { return &*all_series_.try_emplace({to, envelope.bits}).first; });
  send.enrolled_in_ = this;
  send.number_ = send.series_->second.sent;
  ++send.series_->second.enrolled;
}

void SendCancellations::cancel(CancellableSend& send) {
  using Stage = CancellableSend::Stage;
  if (!send.enrolled_in_ || send.stage_ != Stage::sending) return;
  auto& [key, series] = *send.series_;
  const Envelope envelope{key.second};
  const auto later = std::ranges::upper_bound(series.withdrawn, send.number_);
  const std::int64_t since = series.sent - send.number_ - (series.withdrawn.end() - later);
  series.withdrawn.insert(later, send.number_);
  if (credits_.withdraw(key.first, send)) {
    send.stage_ = Stage::cancelled;
    return send.completed();
  }
  const CancelRequest request{envelope, since - credits_.count_held(key.first, envelope),
                              ++last_question_, nullptr};
  port_.send(key.first, AmType::cancel_request, bytes_of(request));
  asked_[request.question] = &send;
  send.stage_ = Stage::asked;
}

void SendCancellations::handle(ActiveMessage& reply) {
  std::string_view payload = reply.payload;
  const auto request = take<CancelRequest>(payload);
  if (const auto asked = asked_.extract(request.question))
    settle(*asked.mapped(), request.found != nullptr);
}

void SendCancellations::abandon(ProcessId receiver) {
  std::erase_if(asked_, [&](const auto& asked) {
    if (asked.second->series_->first.first != receiver) return false;
    settle(*asked.second, false);
    return true;
  });
}

void SendCancellations::settle(CancellableSend& send, bool is_cancelled) {
  using Stage = CancellableSend::Stage;
  const Stage verdict = is_cancelled ? Stage::cancelled : Stage::refused;
  if (std::exchange(send.stage_, verdict) == Stage::asked_and_sent) send.completed();
}

// UCX takes a message that the receiver has dropped for one that it has received.
void CancellableSend::completed() noexcept {
  if (rarely(stage_ == Stage::asked)) {
    stage_ = Stage::asked_and_sent;
    return;
  }
  if (std::exchange(stage_, Stage::sending) == Stage::cancelled) outcome_ = Outcome::cancelled;
  SendCancellations* all = std::exchange(enrolled_in_, nullptr);
  if (all && --series_->second.enrolled == 0) {
    const SendCancellations::Key key = series_->first;
    all->all_series_.erase(key);
  }
  ended();
}

}  // namespace tagline
