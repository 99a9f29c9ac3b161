// What mpiexec and a rank say to each other on the socket that TAGLINE_JOB_WATCH names.
#pragma once

#include <cstdint>
#include "runtime/failure/news.hpp"

namespace tagline::watch {

// The exit status of a job that was proved unable to finish.
inline constexpr int deadlock_status = 123;

// From mpiexec. A rank answers them only while it sleeps in MPI, or polls in vain.
struct Question {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    // These two are answered with a Survey, and `number` is repeated in the answer.
    describe,
    flush,  // The program's output, because the job is about to be ended. The Survey is empty.
    rank_is_gone,  // `number` is that rank. All ranks are told of them in the same order.
    news,
  };

  Kind kind;
  std::uint32_t number;
  failure::News news{};
};

// From a rank, followed by `length` bytes.
struct Notice {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): as above
    hello,                           // MPI has started.
    // It has slept long with no change. It knows of `number` ranks that are gone, and is to be told
    // once when there are more.
    stalled,
    // These three are followed by a report. If `number` is 1, that lacks the table of ranks.
    suspicion,
    warning,   // Of a deadlock, which is not to end the job.
    deadlock,  // One that is.

    news,  // A failure::News follows.
    answer,
  };

  Kind kind;
  std::uint32_t number;
  std::uint64_t length;
};

}  // namespace tagline::watch
