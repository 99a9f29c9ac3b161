// A whole job in one process, on a simulated clock. Its ranks run small programs of blocking sends
// and receives, and are watched by the real detectors. Every message takes a random time, often
// longer than a rank takes to stall, and only messages on one connection keep their order.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace tagline::model {

inline constexpr int any_source = -1;

struct Step {
  enum class Kind : std::uint8_t { compute, send, synchronous_send, receive, exit };

  Kind kind;
  int peer = 0;
};
// The steps of each rank, which finalizes after its last, unless that is an exit. The launcher
// tells of those as mpiexec does.
using Programs = std::vector<std::vector<Step>>;

// A verdict does not end the job, so that it can be compared with what the job does afterwards.
struct Outcome {
  bool has_finished = false;
  bool found_job_stuck = false;
  std::set<int> ranks_that_found_deadlock;
  // Those that are left waiting for what only finalizing ranks could provide.
  std::set<int> orphaned_ranks;
  // Whether a rank completed a step after it was said to be unable to.
  bool has_defied_verdict = false;
  int suspicions = 0;
  // The most that the search of the whole job has cost any rank, markers aside.
  int most_tree_peers = 0;
};

// It runs until nothing can happen any more, and the detectors have had ample time.
Outcome run_job(const Programs& programs, unsigned seed);

}  // namespace tagline::model
