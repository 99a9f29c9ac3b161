#include "runtime/transport/ucx/tcp_sockets.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <string>

#include <cerrno>
#include <span>
#include "runtime/base/lasting.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

struct OpenedSockets {
  std::mutex mutex;
  bool are_reset = false;
  std::set<std::string> inodes;
};

OpenedSockets& opened_sockets() { return lasting<OpenedSockets>(); }

void set_reset(int socket, bool is_on) {
  const linger at_once{is_on ? 1 : 0, 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

// The port lies in the same place for both versions of IP.
in_port_t own_port_of(int socket) {
  sockaddr_in6 address{};
  socklen_t length = sizeof address;
  getsockname(socket, reinterpret_cast<sockaddr*>(&address), &length);
  return address.sin6_port;
}

bool is_broken(ssize_t sent) {
  return sent < 0 &&
         (errno == EPIPE || errno == ECONNRESET || errno == ETIMEDOUT || errno == EHOSTUNREACH);
}

ssize_t send_or_drop(int socket, const void* bytes, std::size_t length, int flags) noexcept {
  const ssize_t sent = send(socket, bytes, length, flags);
  return is_broken(sent) ? static_cast<ssize_t>(length) : sent;
}

ssize_t send_pieces_or_drop(int socket, const msghdr* message, int flags) noexcept {
  const ssize_t sent = sendmsg(socket, message, flags);
  if (!is_broken(sent)) return sent;
  std::size_t length = 0;
  for (const iovec& piece : std::span(message->msg_iov, message->msg_iovlen))
    length += piece.iov_len;
  return static_cast<ssize_t>(length);
}

// Those that it has accepted are known by the ports of its listeners.
std::vector<int> tcp_sockets_of_ucx() {
  OpenedSockets& opened = opened_sockets();
  const std::lock_guard guard(opened.mutex);
  if (opened.inodes.empty()) return {};
  const auto was_opened = [&](int socket) {
    return opened.inodes.contains(socket_inode(socket).value_or(""));
  };

  std::vector<int> sockets = numbered_entries("/proc/self/fd");
  std::erase_if(sockets,
                [](int socket) { return socket_option(socket, SO_PROTOCOL) != IPPROTO_TCP; });
  std::set<in_port_t> ports;
  for (const int socket : sockets) {
    if (was_opened(socket) && socket_option(socket, SO_ACCEPTCONN) == 1)
      ports.insert(own_port_of(socket));
  }
  std::erase_if(sockets, [&](int socket) {
    return !was_opened(socket) && !ports.contains(own_port_of(socket));
  });
  return sockets;
}

}  // namespace

void reset_tcp_at_death(bool is_on) {
  {
    const std::lock_guard guard(opened_sockets().mutex);
    opened_sockets().are_reset = is_on;
  }
  for (const int socket : tcp_sockets_of_ucx()) set_reset(socket, is_on);
}

void work_around_broken_sends() {
  libucs().redirect("send", send_or_drop);
  libucs().redirect("sendmsg", send_pieces_or_drop);
}

// A listener passes the setting on.
void note_ucx_socket(int socket) noexcept {
  or_die([&] {
    OpenedSockets& opened = opened_sockets();
    const std::lock_guard guard(opened.mutex);
    if (!opened.are_reset || socket_option(socket, SO_PROTOCOL) != IPPROTO_TCP) return;
    opened.inodes.insert(socket_inode(socket).value_or(""));
    set_reset(socket, true);
  });
}

void shut_tcp_sockets_to(const std::vector<IpAddress>& hosts) {
  for (const int socket : tcp_sockets_of_ucx()) {
    sockaddr_storage address{};
    auto& peer = reinterpret_cast<sockaddr&>(address);
    socklen_t length = sizeof address;
    if (getpeername(socket, &peer, &length) == 0 &&
        std::ranges::count(hosts, ip_address_of(peer)) > 0) {
      shutdown(socket, SHUT_RDWR);
    }
  }
}

}  // namespace tagline
