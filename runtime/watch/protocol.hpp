// What mpiexec and a rank say to each other on the socket that TAGLINE_JOB_WATCH names.
#pragma once

#include <cstdint>

namespace tagline::watch {

// The exit status of a job that was proved unable to finish.
inline constexpr int deadlock_status = 123;

// From mpiexec. A rank reads them only while it sleeps in MPI.
struct Question {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    // Each of these is answered with a snapshot, and `number` is repeated in the answer.
    snapshot,
    describe,  // With the parts for a report.
    mark,      // First send a marker to each connected rank, and await its return.
    flush,     // First flush the program's output, because the job is about to be ended.
    // These have no answer.
    some_rank_finalizes,
    rank_is_gone,  // `number` is that rank.
  };

  Kind kind;
  std::uint32_t number;
};

// From a rank, followed by `length` bytes.
struct Notice {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): as above
    hello,                           // MPI has started. `number` is TAGLINE_DEADLOCK_MILLISECONDS.
    stalled,     // It has slept that long with no change. `number` is 1 if it is finalizing.
    deadlocked,  // It has proof that it waits for what finalizing ranks will never do.
    suspicious,  // It would have that proof, but for a thread or a timer.
    answer,
  };

  Kind kind;
  std::uint32_t number;
  std::uint64_t length;
};

// Between two snapshots of a rank. After a marker, its threads need this long to fall asleep again.
constexpr std::int64_t pause_milliseconds(std::int64_t delay_milliseconds) {
  return delay_milliseconds < 100 ? 10 : delay_milliseconds / 10;
}

// A failed proof is tried again after ever longer pauses, and this many doubts make a suspicion.
inline constexpr int doubts_for_suspicion = 4;
constexpr std::int64_t pauses_before_attempt(int failures) {
  return failures < 3 ? 1 << failures : 8;
}

}  // namespace tagline::watch
