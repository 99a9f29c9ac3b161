#include "launcher/host/door.hpp"

#include <cstring>

#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/door.hpp"

namespace tagline::launcher {

Door::Door(EventLoop& loop, Arrival arrived)
    : loop_(loop),
      arrived_(std::move(arrived)),
      name_(random_digits(16)),
      socket_(
          checked(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket")) {
  const UnixAddress address(name_);
  checked(bind(socket_.get(), address.get(), address.length), "name a socket");
  loop.watch(socket_.get(), EventLoop::Interest::reading, [this] { answer(); });
}

// Anyone can read the names of sockets, so the seat's says nothing of the secret.
std::string Door::invite(ProcessId process, Words place) {
  const std::string secret = random_digits(32);
  place.insert(place.begin(), secret);
  by_password_[door::password(place)] = process;
  return text(door::variable, "=", name_, ":", secret, ":", random_digits(16));
}

void Door::answer() {
  door::Knock knock;
  if (recvmsg(socket_.get(), &knock.message, MSG_CMSG_CLOEXEC) < 0) return;
  const cmsghdr* rights = CMSG_FIRSTHDR(&knock.message);
  if (!rights || rights->cmsg_type != SCM_RIGHTS) return;
  int ends[2] = {-1, -1};
  std::memcpy(ends, CMSG_DATA(rights), std::min(sizeof ends, rights->cmsg_len - CMSG_LEN(0)));
  Descriptor pmi(ends[0]);
  Descriptor watch(ends[1]);
  const auto known = by_password_.find(knock.password);
  if (known == by_password_.end() || !watch || send(pmi.get(), "!", 1, MSG_NOSIGNAL) != 1) return;
  arrived_(known->second, std::move(pmi), std::move(watch));
}

}  // namespace tagline::launcher
