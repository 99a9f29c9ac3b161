// mpiexec's end of one job's watch sockets. It collects answers in rounds of questions, and tells
// stalled ranks which others are gone. It does no I/O itself.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "launcher/system/event_loop.hpp"
#include "runtime/watch/protocol.hpp"
#include "runtime/watch/report.hpp"

namespace tagline::launcher {

class Collector {
 public:
  class Io {
   public:
    virtual void ask(int rank, std::string_view bytes) = 0;
    virtual void after(Duration delay, std::function<void()> action) = 0;
    virtual void heard(int /*rank*/, const failure::News& /*news*/) {}

   protected:
    ~Io() = default;
  };

  using Listener = std::function<void(const watch::Notice&, std::string_view report)>;
  using RoundNumber = std::uint32_t;

  // It ends when all the ranks have answered or gone, or answers have ceased to come.
  struct Round {
    std::set<int> missing;
    std::function<void(watch::Survey)> then;
    bool is_slow = false;             // The answers are sure to come, but may take long.
    std::function<bool()> must_wait;  // While it holds, silence does not count. It may be null.
    watch::Survey answers;
    int silent_ticks = 0;
  };

  // The listener gets the notices that hold a report.
  Collector(Io& io, int size, Listener listener);

  // Bytes from a rank, cut anywhere.
  void received(int rank, std::string_view bytes);
  void set_gone(int rank);

  const std::vector<watch::Presence>& presence() const { return presence_; }
  std::set<int> ranks_that_are(watch::Presence presence) const;

  // A rank answers only when it sleeps in MPI, or polls in vain.
  RoundNumber ask(watch::Question::Kind kind, Round round);
  // For answers that come another way, and are passed to take_answer().
  RoundNumber await(Round round);
  void take_answer(int rank, RoundNumber number, watch::Survey answer);

 private:
  void take_notice(int rank, const watch::Notice& notice, std::string_view payload);
  void tell_who_is_gone(int rank, std::size_t known);
  void tick_later(RoundNumber number);
  void end_round(RoundNumber number);

  Io& io_;
  Listener listener_;
  std::vector<watch::Presence> presence_;
  std::vector<std::string> unread_;
  std::set<int> garbled_;
  std::vector<int> gone_;
  // These know of all that are gone. A rank says nothing when its wait ends, so it may have gone
  // on.
  std::set<int> stalled_;
  std::map<RoundNumber, Round> rounds_;
  RoundNumber last_round_ = 0;
};

}  // namespace tagline::launcher
