// In a run that tolerates deaths: tells the ranks of all its jobs who has died and what is revoked,
// in one order. It does no I/O itself. runtime/failure/news.hpp has the protocol.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "launcher/host/host.hpp"
#include "runtime/base/clock.hpp"
#include "runtime/failure/news.hpp"

namespace tagline::launcher {

class FailureRelay {
 public:
  using Send = std::function<void(ProcessId, const failure::News&)>;

  // `patience` is how long it may take to learn of a death.
  FailureRelay(Send send, Nanoseconds patience) : send_(std::move(send)), patience_(patience) {}

  void received(ProcessId process, ProcessName name, const failure::News& news);

  // `kind` is that of a death or a departure.
  void ended(ProcessId process, ProcessName name, failure::News::Kind kind);

 private:
  struct Fence {
    ProcessId asker;
    std::set<ProcessId> awaited;
  };

  void greet(ProcessId process, ProcessName name);
  void drop(ProcessId process);
  void revoke(const failure::News& news);
  void begin_fence(ProcessId asker);
  void end_complete_fences();
  failure::News tell_all(failure::News news);

  Send send_;
  Nanoseconds patience_;
  std::map<ProcessId, std::uint64_t> listeners_;  // With their jobs.
  std::uint32_t latest_ = 0;
  std::vector<failure::News> deaths_;
  std::deque<failure::News> recent_revocations_;
  std::map<std::uint32_t, Fence> fences_;
  std::uint32_t last_fence_ = 0;
};

}  // namespace tagline::launcher
