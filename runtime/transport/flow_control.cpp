#include "runtime/transport/flow_control.hpp"

#include <algorithm>

#include "runtime/base/assert.hpp"
#include "runtime/base/counters.hpp"
#include "runtime/base/wire.hpp"

namespace tagline {
namespace {

// The grant repeats it.
struct CreditRequest {
  std::int64_t spent;     // Since the previous request.
  std::int64_t receiver;  // The sender's ProcessId for it.
};

}  // namespace

SendCredits::SendCredits(AmPort& port, Peers& peers, Release release)
    : port_(port), peers_(peers), release_(std::move(release)) {
  port.set_handler(AmType::credit_grant, this);
}

// Begins the next window, unless the request for the last one is still unanswered.
bool SendCredits::borrow(Account& account, const Send& send) {
  Peer& peer = peers_[send.to];
  account.unannounced -= std::exchange(peer.credits, 0);
  if (account.awaits_grant) return false;
  port_.send(send.to, AmType::credit_request,
             bytes_of(CreditRequest{account.unannounced, send.to}));
  account.awaits_grant = true;
  account.unannounced = credit_window;
  peer.credits = credit_window - pinned_by(send.bytes);
  return true;
}

bool SendCredits::borrow_or_hold(const Send& send, Transfer& transfer) {
  Account& account = accounts_[send.to];
  TAGLINE_ASSERT(account.held.empty() || (account.awaits_grant && peers_[send.to].credits == 0));
  if (borrow(account, send)) return true;
  account.held.emplace_back(send, &transfer);
  ++held_;
  ++counters.sends_held_back;
  return false;
}

void SendCredits::handle(ActiveMessage& grant) {
  std::string_view payload = grant.payload;
  const auto found = accounts_.find(static_cast<ProcessId>(take<CreditRequest>(payload).receiver));
  if (found == accounts_.end()) return;
  Account& account = found->second;
  account.awaits_grant = false;
  while (!account.held.empty()) {
    const auto [send, transfer] = account.held.front();
    if (!try_spend(peers_[send.to], send.bytes) && !borrow(account, send)) return;
    account.held.pop_front();
    --held_;
    release_(send, *transfer);
  }
}

std::vector<Send> SendCredits::held() const {
  std::vector<Send> sends;
  for (const auto& [peer, account] : accounts_) {
    for (const auto& [send, transfer] : account.held) sends.push_back(send);
  }
  return sends;
}

std::int64_t SendCredits::count_held(ProcessId to, Envelope envelope) const {
  const auto found = accounts_.find(to);
  if (found == accounts_.end()) return 0;
  return std::ranges::count(found->second.held, envelope.bits,
                            [](const auto& one) { return one.first.envelope.bits; });
}

bool SendCredits::withdraw(ProcessId to, const Transfer& transfer) {
  const auto found = accounts_.find(to);
  if (found == accounts_.end()) return false;
  auto& held = found->second.held;
  const auto one = std::ranges::find(held, &transfer, &std::pair<Send, Transfer*>::second);
  if (one == held.end()) return false;
  held.erase(one);
  --held_;
  return true;
}

std::vector<Transfer*> SendCredits::withdraw_all(FunctionRef<bool(const Send&)> is_chosen) {
  std::vector<Transfer*> transfers;
  for (auto& [peer, account] : accounts_) {
    std::erase_if(account.held, [&](const auto& one) {
      if (!is_chosen(one.first)) return false;
      transfers.push_back(one.second);
      return true;
    });
  }
  held_ -= std::ssize(transfers);
  return transfers;
}

Backlog::Backlog(AmPort& port, std::int64_t limit) : port_(port), limit_(limit) {
  port.set_handler(AmType::credit_request, this);
}

void Backlog::handle(ActiveMessage& request) {
  std::string_view payload = request.payload;
  pinned_ += take<CreditRequest>(payload).spent;
  waiting_.push_back(std::move(request));
}

void Backlog::grant() {
  for (const ActiveMessage& request : std::exchange(waiting_, {})) {
    port_.send(request.sender, AmType::credit_grant, request.payload);
  }
}

}  // namespace tagline
