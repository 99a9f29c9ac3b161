// UCX never slows an eager sender, so a busy receiver's backlog would grow without bound. Here a
// sender asks for credit once per window, and may run one more window ahead of the answer. The
// receiver answers when its backlog is short, or when it has nothing else to do, so that pacing
// cannot cause a deadlock.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/hints.hpp"
#include "runtime/transport/note.hpp"
#include "runtime/transport/tuning.hpp"

namespace tagline {

inline constexpr std::int64_t credit_window = 2 << 20;

// About how much memory a message pins while it is unreceived. Both sides must reckon alike.
constexpr std::int64_t pinned_by(std::int64_t bytes) {
  constexpr std::int64_t descriptor = 256;
  if (usually(bytes <= inline_bytes)) return descriptor + bytes;
  if (bytes >= rendezvous_bytes) return descriptor;
  return bytes < segment_bytes ? segment_bytes : bytes;
}

struct CreditRequest {
  std::int64_t spent;   // Since the previous request.
  std::int64_t ticket;  // The sender's name for the receiver, which the grant repeats.
};

// The receiver's side.
class Backlog {
 public:
  struct Debtor {
    ReturnPath path;
    std::int64_t ticket;
  };

  explicit Backlog(std::int64_t limit) : limit_(limit) {}

  void announce(ReturnPath path, CreditRequest request) {
    pinned_ += request.spent;
    waiting_.push_back({path, request.ticket});
  }
  void consume(std::int64_t message_bytes) { pinned_ -= pinned_by(message_bytes); }

  bool has_waiting_senders() const { return !waiting_.empty(); }
  bool is_short() const { return pinned_ < limit_; }
  std::vector<Debtor> take_waiting_senders() { return std::move(waiting_); }

 private:
  std::int64_t limit_;
  std::int64_t pinned_ = 0;  // Too low by what senders have not announced yet.
  std::vector<Debtor> waiting_;
};

}  // namespace tagline
