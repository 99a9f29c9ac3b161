#include "launcher/remote/input_relay.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace tagline::launcher {

void InputRelay::cancel() {
  if (std::exchange(is_requested_, false)) loop_.forget(STDIN_FILENO);
}

void InputRelay::request() {
  is_requested_ = true;
  read_if_ready();
}

void InputRelay::pause(bool paused) {
  is_paused_ = paused;
  read_if_ready();
}

// The descriptor is shared with other programs, so it cannot be made non-blocking. A file, which
// the loop could not watch, is always ready.
void InputRelay::read_if_ready() {
  if (!is_requested_) return;
  loop_.forget(STDIN_FILENO);
  if (is_paused_) return;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) > 0) {
    char piece[128 * 1024];
    const ssize_t count = read(STDIN_FILENO, piece, sizeof piece);
    if (count >= 0 || errno != EAGAIN) {
      is_requested_ = false;
      return receiver_({piece, static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
    }
  }
  loop_.watch(STDIN_FILENO, EventLoop::Interest::reading, [this] { read_if_ready(); });
}

}  // namespace tagline::launcher
