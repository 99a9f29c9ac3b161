// A rank's end of its watch socket. Only mpiexec gives it one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/watch/protocol.hpp"

namespace tagline::watch {

class WatchSocket {
 public:
  // Takes the socket that the rank reconnected with. If that is negative, it takes the one that the
  // environment names, if this process has really inherited it.
  void adopt(int reconnected);

  // Negative if there is none.
  int descriptor() const { return socket_; }
  // Those that have arrived.
  std::vector<Question> read();
  void send(Notice::Kind kind, std::uint32_t number = 0, std::string_view payload = {});

 private:
  int socket_ = -1;
  std::string unread_;
};

}  // namespace tagline::watch
