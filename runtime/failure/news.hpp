// What mpiexec and the ranks of a run that tolerates deaths tell each other. mpiexec is the one
// judge of who has died, and tells all ranks of all its jobs in one order.
#pragma once

#include <cstdint>

#include "runtime/transport/directory.hpp"

namespace tagline::failure {

// A CommIdentity, as every process writes it.
struct CommName {
  std::strong_ordering operator<=>(const CommName&) const = default;

  ProcessName leader;
  std::uint64_t position;
};

struct News {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): no padding goes on the wire
    // A rank is told only while it listens. It first gets the deaths so far, and then a greeting,
    // whose `value` is how many nanoseconds mpiexec may take to learn of a death.
    listening,
    greeting,
    resting,

    // Of `process`. These and revocations are numbered.
    death,
    death_with_host,

    // `process`, of another job, has ended as it should. Only after a death or a revocation can a
    // send to it be unfinished, so only then is this told.
    departure,

    // `process` and `value` are a CommName. A rank gives the latest number that it has heard.
    revocation,

    // A rank asks for a fence, and is told when every other has been outside UCX since. mpiexec
    // pings them for that.
    fence,
    ping,
    pong,
    fenced,
  };

  Kind kind;
  std::uint32_t number = 0;
  ProcessName process{};
  std::uint64_t value = 0;
};

// A rank's connection to mpiexec.
class NewsLink {
 public:
  // Negative if there is none, or no longer.
  virtual int descriptor() const = 0;

  // Passes all that has come to Monitor::hear().
  virtual void read_descriptor() noexcept = 0;

  virtual void tell(const News& news) = 0;

 protected:
  ~NewsLink() = default;
};

}  // namespace tagline::failure
