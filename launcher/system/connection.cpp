#include "launcher/system/connection.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <cerrno>

namespace tagline::launcher {

Connection::Connection(EventLoop& loop, Descriptor descriptor, Receiver receiver)
    : loop_(loop), descriptor_(std::move(descriptor)), receiver_(std::move(receiver)) {
  fcntl(descriptor_.get(), F_SETFL, O_NONBLOCK);
  watch();
}

void Connection::send(std::string_view bytes) {
  unsent_.append(bytes);
  flush();
}

void Connection::drain() {
  // More than a pipe or socket holds. The bound is for a child that goes on writing.
  constexpr std::size_t most = 1 << 20;
  for (std::size_t total = 0; total < most;) {
    const std::size_t count = receive();
    if (count == 0) break;
    total += count;
  }
}

void Connection::hold(bool held) {
  held_ = held;
  watch();
}

void Connection::close() {
  if (!descriptor_) return;
  loop_.forget(descriptor_.get());
  descriptor_ = {};
  receiver_({});
}

std::size_t Connection::receive() {
  if (!descriptor_) return 0;
  char buffer[64 * 1024];
  const ssize_t count = read(descriptor_.get(), buffer, sizeof buffer);
  if (count > 0) {
    receiver_({buffer, static_cast<std::size_t>(count)});
    return count;
  }
  if (count == 0 || errno != EAGAIN) close();
  return 0;
}

void Connection::flush() {
  if (unsent_.empty()) return;
  const ssize_t count = ::send(descriptor_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (count >= 0) {
    unsent_.erase(0, count);
  } else if (errno != EAGAIN) {
    unsent_.clear();
  }
  if (std::exchange(awaits_room_, !unsent_.empty()) != !unsent_.empty()) watch();
}

void Connection::watch() {
  if (!descriptor_) return;
  if (held_) return loop_.forget(descriptor_.get());
  const auto interest = awaits_room_ ? EventLoop::Interest::both : EventLoop::Interest::reading;
  loop_.watch(descriptor_.get(), interest, [this] {
    flush();
    receive();
  });
}

}  // namespace tagline::launcher
