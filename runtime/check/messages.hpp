// Pairs each of the program's messages with its receive, and compares their type signatures.
//
// A sender tells of each message. Those with one envelope are matched in order, by the receives
// that get that envelope in the order of their posting (MPI 5.0, 3.5).
#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "runtime/check/control.hpp"
#include "runtime/check/signature.hpp"
#include "runtime/p2p/parts.hpp"

namespace tagline::check {

// From its posting, or the matched probe, until it has been paired.
struct PostedReceive final : Object, Pooled {
  std::int64_t order = 0;
  Pattern pattern;
  const Site* site = nullptr;
  bool is_complete = false;
  std::int64_t room = 0;
  Signature received;
};

class Messages {
 public:
  static void send(Comm& comm, const p2p::Outgoing& message, Site& site);
  // It may never arrive, so later ones with its envelope cannot be paired.
  static void lose_send(Comm& comm, const p2p::Outgoing& message, Site& site);
  void read(const ControlMessage& control);

  Ref<PostedReceive> post(Pattern pattern, const Site& site);
  void complete(PostedReceive& receive, const Comm& comm, const Buffer& room, const Status& status);
  // Nobody will learn which message it gets.
  void lose_receive(const PostedReceive& receive);

  // Once all have arrived.
  void check_all_received() const;

 private:
  struct Sent {
    Signature signature;
    ProcessId from;
    const Site* site;
  };
  struct Stream {
    std::deque<Sent> sends;
    std::deque<Ref<PostedReceive>> receives;  // In the order of posting.
    bool is_lost = false;
  };

  static bool is_exact(Pattern pattern) { return ~pattern.mask == 0; }
  void pair_up(Envelope envelope);
  bool may_be_behind_wildcard(Envelope envelope, const PostedReceive& receive) const;
  void end_wildcard(const PostedReceive& receive);

  std::unordered_map<std::uint64_t, Stream> streams_;  // By envelope.
  std::map<std::int64_t, Pattern> wildcards_;          // Of the pending receives, by their order.
  std::set<std::pair<std::uint64_t, std::uint64_t>> lost_patterns_;
  std::set<std::uint64_t> behind_wildcards_;
  std::int64_t receives_posted_ = 0;
};

}  // namespace tagline::check
