// The proof that needs no launcher: this rank waits for what only finalizing ranks could provide.
//
// It asks the ranks that it waits for to say when they are finalizing. Once enough have, it takes
// two looks at them and at itself, and each question and answer is a marker.
#pragma once

#include <optional>

#include "runtime/watch/inspector.hpp"
#include "runtime/watch/marker.hpp"
#include "runtime/watch/proof.hpp"

namespace tagline::watch {

class LocalDetector {
 public:
  LocalDetector(Transport& transport, const Inspector& inspector, ProcessId self, int job_size,
                Nanoseconds pause)
      : transport_(transport),
        inspector_(inspector),
        self_(self),
        job_size_(job_size),
        pause_(pause) {}

  // Something has changed, so what was seen so far is void.
  void restart();
  // For a rank that has stalled. Gives `doubtful` only once that has lasted.
  Verdict advance(Nanoseconds now);
  // When advance() has more to do, unless a note comes first.
  Nanoseconds due() const { return due_; }
  // After a verdict.
  const std::set<ProcessId>& providers() const { return orphan_.providers; }

  void hear_reply(const Marker& marker, std::string_view snapshot);
  void hear_denial(const Marker& marker);

  // The finalizing rank's side.
  void hear_query(const Marker& marker, ReturnPath path);
  void answer_queries();

 private:
  enum class Step : std::uint8_t { find_orphan, first_snapshot, second_snapshot };
  struct Query {
    Marker marker;
    ReturnPath path;
    std::uint64_t endpoints_destroyed;
  };

  std::optional<OrphanedWait> find_orphan() const;
  void ask_who_finalizes();
  void ask_if_finalizing(ProcessId rank);
  void ask_providers();
  void ask(ProcessId rank, std::uint32_t round);
  Verdict conclude(Nanoseconds now);

  Transport& transport_;
  const Inspector& inspector_;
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
