// The proof that no rank of the job can go on, which the ranks make among themselves. It does no
// I/O itself, and reads no clock.
//
// The lowest rank sends waves down a tree, and the answers are added up on the way back. In the
// first each rank takes a snapshot, in the next it sends its markers, and in the third it takes
// another; proof.hpp says what that proves. A rank holds the first wave until it has stalled. So in
// a job that is only slow, that wave rests at the busy ranks, and nothing else is sent.
#pragma once

#include <functional>
#include <optional>

#include "runtime/base/clock.hpp"
#include "runtime/base/rank_tree.hpp"
#include "runtime/watch/marker.hpp"
#include "runtime/watch/proof.hpp"
#include "runtime/watch/rank_state.hpp"

namespace tagline::watch {

struct Wave {
  enum class Step : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    first_snapshot,
    markers,
    second_snapshot,
    describe_doubt,
    describe_deadlock,
    flush,
  };

  // A later wave replaces an earlier one. Its tree leaves out the first `gone` ranks that have
  // gone.
  std::pair<std::uint32_t, std::uint32_t> age() const { return {gone, number}; }

  std::uint32_t gone = 0;
  std::uint32_t number = 0;
  Step step = Step::first_snapshot;
  ProcessId end = 0;  // Of the receiver's subtree.
};

class JobDetector {
 public:
  class Owner {
   public:
    // Both may lose a message to a rank that has exited.
    virtual void send(ProcessId to, std::string_view bytes) = 0;
    // It follows all that this rank has sent to that one.
    virtual void send_marker(ProcessId to, std::string_view bytes) = 0;
    // At the root, at most once for each verdict but `moving`.
    virtual void found(Verdict verdict, const Survey& all_ranks) = 0;
    // It may never return.
    virtual void flush_output() = 0;

   protected:
    ~Owner() = default;
  };

  JobDetector(const RankState& rank, Owner& owner, ProcessId self, int job_size, Nanoseconds pause)
      : rank_(rank), owner_(owner), self_(self), job_size_(job_size), pause_(pause) {}

  // Something has changed in this rank.
  void restart() { failures_ = doubts_ = 0; }
  // The rank has exited. All ranks must learn of those in the same order.
  void exclude(ProcessId rank);
  const std::vector<ProcessId>& gone() const { return gone_; }

  // Whether advance() can have anything to do for a rank that has not stalled.
  bool is_in_wave() const { return stage_ != Stage::idle; }
  // Takes one step, just after a poll that found nothing. Gives the time for the next, unless a
  // message comes first.
  Nanoseconds advance(Nanoseconds now, bool is_stalled);
  void receive(Marker::Kind kind, std::string_view payload, Reply reply);

  // The worst that the root is known to report.
  Verdict reported() const { return reported_; }
  // For the root, after a proof: has all other ranks flush their output. It lasts as long as
  // is_in_wave().
  void flush_others() { begin(Wave::Step::flush); }

 private:
  enum class Stage : std::uint8_t { idle, asked, passed_on };

  bool is_root() const { return root_ == self_; }
  void begin(Wave::Step step);
  void enter(const Wave& wave, Reply parent);
  void pass_on();
  void send_markers();
  void add_own_part();
  void conclude(Nanoseconds now);
  void begin_after(Wave::Step step, Nanoseconds time);
  void attempt_later(Nanoseconds now);

  const RankState& rank_;
  Owner& owner_;
  ProcessId self_;
  int job_size_;
  Nanoseconds pause_;
  std::vector<ProcessId> gone_;
  std::set<ProcessId> is_gone_;
  ProcessId root_ = 0;

  Wave wave_;
  Stage stage_ = Stage::idle;
  Reply parent_;  // Null at the root.
  int answers_due_ = 0;
  Tally tally_;
  Survey survey_;
  Snapshot before_;
  std::optional<Receives> receives_;  // Those of `before_`, once a marker has asked.
  Verdict reported_ = Verdict::moving;

  // The rest is the root's.
  Wave::Step next_step_ = Wave::Step::first_snapshot;
  Nanoseconds due_ = 0;
  int failures_ = 0;
  int doubts_ = 0;
  Verdict found_ = Verdict::moving;
};

}  // namespace tagline::watch
