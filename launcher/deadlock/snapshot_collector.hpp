// Collects snapshots from one job's ranks, in rounds of questions on their watch sockets, and knows
// who has stalled. It does no I/O itself.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "launcher/deadlock/report.hpp"
#include "launcher/system/event_loop.hpp"
#include "runtime/watch/protocol.hpp"

namespace tagline::launcher {

class SnapshotCollector {
 public:
  class Io {
   public:
    virtual void ask(int rank, std::string_view bytes) = 0;
    virtual void after(Duration delay, std::function<void()> action) = 0;

   protected:
    ~Io() = default;
  };

  using Listener = std::function<void(int rank, const watch::Notice&)>;
  using Continuation = std::function<void(watch::Snapshots)>;
  using RoundNumber = std::uint32_t;

  // The listener gets each notice but answers, once it has been taken into account.
  SnapshotCollector(Io& io, int size, Listener listener);

  // Bytes from a rank, cut anywhere.
  void received(int rank, std::string_view bytes);
  void set_gone(int rank);

  const std::vector<Presence>& presence() const { return presence_; }
  std::set<int> ranks_that_are(Presence presence) const;
  // These may be out of date, since a rank says nothing when its wait ends.
  const std::set<int>& stalled() const { return stalled_; }
  bool have_all_stalled() const;

  void tell(int rank, watch::Question question);
  // Goes on when all have answered or gone. A rank answers only when it sleeps in MPI.
  RoundNumber ask(watch::Question::Kind kind, std::set<int> ranks, Continuation then);
  // Has the round go on with what it has, once answers cease to come while `may_give_up` holds.
  void limit(RoundNumber number, std::function<bool()> may_give_up);
  void cancel(RoundNumber number) { rounds_.erase(number); }

 private:
  struct Round {
    std::set<int> missing;
    Continuation then;
    watch::Snapshots answers;
    int silent_ticks = 0;
  };

  void take_notice(int rank, const watch::Notice& notice, std::string_view payload);
  void take_answer(int rank, RoundNumber number, watch::Snapshot snapshot);
  void end_round(RoundNumber number);

  Io& io_;
  Listener listener_;
  std::vector<Presence> presence_;
  std::vector<std::string> unread_;
  std::set<int> garbled_;
  std::set<int> stalled_;
  std::size_t gone_count_ = 0;
  std::map<RoundNumber, Round> rounds_;
  RoundNumber last_round_ = 0;
};

}  // namespace tagline::launcher
