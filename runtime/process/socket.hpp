// The stream sockets over which two jobs first connect. All waiting is done in the wait loop.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/clock.hpp"

namespace tagline {
class Progress;
}

namespace tagline::process {

inline constexpr Nanoseconds never = std::numeric_limits<Nanoseconds>::max();

// Waits for poll()'s `events`, or for a hang-up. False if the deadline came first.
bool await_events(Progress& progress, int descriptor, short events, Nanoseconds deadline);

// A socket that belongs to someone else. Its mode is left alone, and nothing is read ahead.
class Stream {
 public:
  Stream(Progress& progress, int socket) : progress_(progress), socket_(socket) {}

  // These give false or nothing if the other end has gone, or the deadline has passed.
  bool write(std::string_view bytes) const;
  std::optional<std::string> read(std::size_t length, Nanoseconds deadline) const;
  // A frame carries its length, and a mark by which other programs' bytes are refused.
  bool write_frame(std::string_view bytes) const;
  std::optional<std::string> read_frame(Nanoseconds deadline) const;

 private:
  Progress& progress_;
  int socket_;
};

}  // namespace tagline::process
