#include "launcher/job/singleton.hpp"

#include <poll.h>
#include <sys/syscall.h>

#include <csignal>

#include "launcher/system/pipes.hpp"

namespace tagline::launcher {

SingletonSocket SingletonSocket::inherit() {
  const ucred peer = socket_option<ucred>(STDIN_FILENO, SO_PEERCRED).value_or(ucred{.pid = -1});
  if (peer.pid != getppid()) {
    throw Failure(status::usage, "--singleton is only for the library's own use");
  }
  closefrom(STDERR_FILENO + 1);
  Descriptor socket = duplicate(STDIN_FILENO);
  const Descriptor nothing(checked(open("/dev/null", O_RDONLY), "open /dev/null"));
  checked(dup2(nothing.get(), STDIN_FILENO), "open /dev/null");
  return {peer.pid, std::move(socket),
          Descriptor(static_cast<int>(syscall(SYS_pidfd_open, peer.pid, 0)))};
}

Singleton::Singleton(EventLoop& loop, SingletonSocket inherited, Connection::Receiver received,
                     std::function<void()> died)
    : loop_(loop),
      process_(inherited.process),
      death_(std::move(inherited.death)),
      connection_(loop, std::move(inherited.socket),
                  [this, received = std::move(received)](std::string_view bytes) {
                    if (bytes.empty()) is_connected_ = false;
                    received(bytes);
                  }) {
  if (!death_) return;
  // A forked child of the program may keep the socket open.
  loop.watch(death_.get(), EventLoop::Interest::reading, [this, died = std::move(died)] {
    pollfd watched{death_.get(), POLLIN, 0};
    if (poll(&watched, 1, 0) <= 0) return;
    loop_.forget(death_.get());
    hang_up();
    died();
  });
}

void Singleton::signal(int signal) const {
  if (is_connected_) kill(process_, signal);
}

}  // namespace tagline::launcher
