#include "runtime/transport/pacing.hpp"

#include "runtime/base/counters.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/transport/transport.hpp"

namespace tagline {

// Charges a message to the peer's allowance. False if it has to wait for a grant.
bool Transport::spend(ProcessId to, std::int64_t bytes) {
  Peer& peer = peers_[to];
  if (peer.allowance < pinned_by(bytes)) {
    peer.unannounced -= std::exchange(peer.allowance, 0);
    if (peer.awaits_grant) return false;
    tell(to, Topic::credit_request, bytes_of(CreditRequest{peer.unannounced, to}));
    peer.awaits_grant = true;
    peer.allowance = peer.unannounced = credit_window;
  }
  peer.allowance -= pinned_by(bytes);
  return true;
}

void Transport::hold_back(const Send& send) {
  Peer& peer = peers_[send.to];
  Send* held = new Send(send);
  (peer.first_held ? peer.last_held->next_held : peer.first_held) = held;
  peer.last_held = held;
  ++unfinished_sends_;
  ++counters.sends_held_back;
}

void Transport::drop_held_sends() noexcept {
  for (Peer& peer : peers_) {
    while (peer.first_held) delete std::exchange(peer.first_held, peer.first_held->next_held);
  }
}

void Transport::grant_credit() {
  for (const Backlog::Debtor& sender : backlog_.take_waiting_senders()) {
    tell(sender.path, Topic::credit_grant, bytes_of(sender.ticket));
  }
}

void Transport::heard(Note& note) {
  std::string_view payload = note.payload;
  if (note.topic == Topic::credit_request) {
    return backlog_.announce(note.sender, take<CreditRequest>(payload));
  }
  Peer& peer = peers_.at(take<std::int64_t>(payload));
  peer.awaits_grant = false;
  while (peer.first_held && spend(peer.first_held->to, peer.first_held->bytes)) {
    const Send send = *peer.first_held;
    delete std::exchange(peer.first_held, send.next_held);
    --unfinished_sends_;
    post(send);
  }
}

}  // namespace tagline
