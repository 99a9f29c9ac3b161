// UCX never slows an eager sender, so a busy receiver's backlog would grow without bound. Here a
// sender asks for credits once per window, and may run one more window ahead of the answer. The
// receiver answers when its backlog is short, or when it has nothing else to do, so that flow
// control cannot cause a deadlock.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "runtime/base/function_ref.hpp"
#include "runtime/base/hints.hpp"
#include "runtime/transport/active_message.hpp"
#include "runtime/transport/peer.hpp"

namespace tagline {

inline constexpr std::int64_t credit_window = 2 << 20;

// About how much memory a message pins while it is unreceived. Both sides must reckon alike.
constexpr std::int64_t pinned_by(std::int64_t bytes) {
  constexpr std::int64_t descriptor = 256;
  if (usually(bytes <= inline_bytes)) return descriptor + bytes;
  if (bytes >= rendezvous_bytes) return descriptor;
  return bytes < segment_bytes ? segment_bytes : bytes;
}

// The sender's side. A peer has no credits while sends to it are held back, so none can overtake.
class SendCredits final : private AmHandler {
 public:
  // Is given each held-back send when it may go.
  using Release = std::function<void(const Send&, Transfer&)>;

  SendCredits(AmPort& port, Peers& peers, Release release);

  static bool try_spend(Peer& peer, std::int64_t bytes) {
    if (rarely(peer.credits < pinned_by(bytes))) return false;
    peer.credits -= pinned_by(bytes);
    return true;
  }
  // For a send that lacks credits. True if it may go all the same; else it is held back.
  bool borrow_or_hold(const Send& send, Transfer& transfer);

  bool holds_any() const { return held_ > 0; }
  std::vector<Send> held() const;
  std::int64_t count_held(ProcessId to, Envelope envelope) const;
  // False unless the send was held back. If it was, it will never go.
  bool withdraw(ProcessId to, const Transfer& transfer);
  // Likewise for all that are chosen. It gives their transfers.
  std::vector<Transfer*> withdraw_all(FunctionRef<bool(const Send&)> is_chosen);

  // For a peer whose endpoint is gone.
  void forget(ProcessId peer) { accounts_.erase(peer); }

 private:
  struct Account {
    std::int64_t unannounced = credit_window;  // What will have been spent when the credits are.
    bool awaits_grant = false;
    std::deque<std::pair<Send, Transfer*>> held;
  };

  bool borrow(Account& account, const Send& send);
  void handle(ActiveMessage& grant) override;

  AmPort& port_;
  Peers& peers_;
  Release release_;
  std::map<ProcessId, Account> accounts_;  // Of the peers whose first window is spent.
  std::int64_t held_ = 0;
};

// The receiver's side.
class Backlog final : private AmHandler {
 public:
  Backlog(AmPort& port, std::int64_t limit);

  void consume(std::int64_t message_bytes) { pinned_ -= pinned_by(message_bytes); }
  bool has_waiting_senders() const { return !waiting_.empty(); }
  void grant_if_short() {
    if (pinned_ < limit_) grant();
  }
  void grant();

 private:
  void handle(ActiveMessage& request) override;

  std::int64_t pinned_ = 0;  // Too low by what senders have not announced yet.
  std::vector<ActiveMessage> waiting_;
  AmPort& port_;
  std::int64_t limit_;
};

}  // namespace tagline
