#include "launcher/system/sink.hpp"

#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <climits>

namespace tagline::launcher {
namespace {

// The descriptor is shared with other programs, so it cannot be made non-blocking. But a pipe that
// polls as writable takes PIPE_BUF bytes without blocking.
std::size_t largest_write(int descriptor) {
  struct stat file{};
  return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) ? SIZE_MAX : PIPE_BUF;
}

bool is_writable(int descriptor) {
  pollfd request{descriptor, POLLOUT, 0};
  return poll(&request, 1, 0) > 0;
}

}  // namespace

Sink::Sink(EventLoop& loop, int descriptor, std::function<void()> changed)
    : loop_(loop),
      descriptor_(descriptor),
      changed_(std::move(changed)),
      largest_write_(largest_write(descriptor)) {}

void Sink::write(std::string_view bytes) {
  if (error_ != 0) return;
  queue_.append(bytes);
  flush();
}

void Sink::flush() {
  while (backlog() > 0 && is_writable(descriptor_)) {
    std::string_view piece = std::string_view(queue_).substr(written_, largest_write_);
    // Ending at a line keeps lines whole even where other programs write to the same pipe.
    if (const auto last = piece.rfind('\n'); piece.size() < backlog() && last != piece.npos) {
      piece = piece.substr(0, last + 1);
    }
    const ssize_t count = ::write(descriptor_, piece.data(), piece.size());
    if (count < 0 && errno == EAGAIN) break;
    if (count < 0) error_ = errno;
    written_ = count < 0 ? queue_.size() : written_ + count;
  }
  if (written_ >= backlog()) queue_.erase(0, std::exchange(written_, 0));
  if (backlog() > 0) {
    loop_.watch(descriptor_, EventLoop::Interest::writing, [this] { flush(); });
  } else {
    loop_.forget(descriptor_);
  }
  changed_();
}

}  // namespace tagline::launcher
