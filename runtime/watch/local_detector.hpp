// The proof that needs only some ranks: this one waits for what only finalizing ranks could
// provide. It does no I/O itself, and reads no clock.
//
// It asks the ranks that it waits for to say when they are finalizing. Once enough have, it takes
// two snapshots of them and of itself, and each query and reply is a marker.
#pragma once

#include <functional>

#include "runtime/base/clock.hpp"
#include "runtime/watch/marker.hpp"
#include "runtime/watch/proof.hpp"
#include "runtime/watch/rank_state.hpp"

namespace tagline::watch {

class LocalDetector {
 public:
  // Sends a marker, which follows all that this rank has sent to that process.
  using Send = std::function<void(ProcessId to, std::string_view bytes)>;

  LocalDetector(const RankState& rank, Send send, ProcessId self, int job_size, Nanoseconds pause)
      : rank_(rank), send_(std::move(send)), self_(self), job_size_(job_size), pause_(pause) {}

  // Something has changed, so what was seen so far is void.
  void restart();
  // For a rank that has stalled. Gives `doubtful` only once that has lasted.
  Verdict advance(Nanoseconds now);
  // When advance() has more to do, unless a marker comes first.
  Nanoseconds due() const { return due_; }
  // After a verdict.
  const std::set<ProcessId>& providers() const { return orphan_.providers; }

  void receive(const Marker& marker, std::string_view payload, Reply reply, Nanoseconds now);
  // For a rank that has stalled, too.
  void answer_queries();

 private:
  enum class Step : std::uint8_t { find_orphan, first_snapshot, second_snapshot };
  struct Query {
    Marker marker;
    Reply reply;
  };

  std::optional<OrphanedWait> find_orphan() const;
  void ask_who_finalizes();
  void ask_providers();
  void ask(ProcessId rank, std::uint32_t round);
  void take_reply(const Marker& marker, std::string_view snapshot, Nanoseconds now);
  Verdict conclude(Nanoseconds now);

  const RankState& rank_;
  Send send_;
  ProcessId self_;
  int job_size_;
  Nanoseconds pause_;

  std::set<ProcessId> asked_;
  std::set<ProcessId> finalizing_;
  Step step_ = Step::find_orphan;
  Nanoseconds due_ = 0;
  std::uint32_t round_ = 0;  // Zero is for the question whether a rank finalizes.
  int failures_ = 0;
  int doubts_ = 0;
  OrphanedWait orphan_;
  Snapshots before_;
  Snapshots replies_;
  std::vector<Query> queries_;
};

}  // namespace tagline::watch
