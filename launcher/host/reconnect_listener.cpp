#include "launcher/host/reconnect_listener.hpp"

#include <cstring>

#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/reconnect.hpp"

namespace tagline::launcher {

ReconnectListener::ReconnectListener(EventLoop& loop, Handler reconnected)
    : loop_(loop),
      reconnected_(std::move(reconnected)),
      name_(random_digits(16)),
      socket_(
          checked(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket")) {
  const UnixAddress address(name_);
  checked(bind(socket_.get(), address.get(), address.length), "name a socket");
  loop.watch(socket_.get(), EventLoop::Interest::reading, [this] { receive(); });
}

// Anyone can read the names of sockets, so the lock's says nothing of the secret.
std::string ReconnectListener::add_process(ProcessId process, Words place) {
  const std::string secret = random_digits(32);
  place.insert(place.begin(), secret);
  by_password_[reconnect::password(place)] = process;
  return text(reconnect::variable, "=", name_, ":", secret, ":", random_digits(16));
}

void ReconnectListener::receive() {
  reconnect::Datagram datagram;
  if (recvmsg(socket_.get(), &datagram.message, MSG_CMSG_CLOEXEC) < 0) return;
  const cmsghdr* rights = CMSG_FIRSTHDR(&datagram.message);
  if (!rights || rights->cmsg_type != SCM_RIGHTS) return;
  int ends[2] = {-1, -1};
  std::memcpy(ends, CMSG_DATA(rights), std::min(sizeof ends, rights->cmsg_len - CMSG_LEN(0)));
  Descriptor pmi(ends[0]);
  Descriptor watch(ends[1]);
  const auto known = by_password_.find(datagram.password);
  if (known == by_password_.end() || !watch || send(pmi.get(), "!", 1, MSG_NOSIGNAL) != 1) return;
  reconnected_(known->second, std::move(pmi), std::move(watch));
}

}  // namespace tagline::launcher
