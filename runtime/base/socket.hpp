// Sockets, as the launcher and the library both use them.
#pragma once

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <cstddef>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/text.hpp"

namespace tagline {

// In the abstract namespace: the socket has no file, and goes with its last descriptor.
struct UnixAddress {
  explicit UnixAddress(std::string_view name)
      : length(offsetof(sockaddr_un, sun_path) + 1 +
               text("tagline-", name).copy(address.sun_path + 1, sizeof address.sun_path - 1)) {}
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

  sockaddr_un address{.sun_family = AF_UNIX};
  socklen_t length;
};

// Unix stream sockets that are close-on-exec. Both are empty on failure, with the reason in errno.
inline DescriptorPair socket_pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return {};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// One of the level SOL_SOCKET, such as SO_PEERCRED. Nothing if the descriptor is no socket.
template <class T = int>
std::optional<T> socket_option(int socket, int name) {
  T value{};
  socklen_t length = sizeof value;
  if (getsockopt(socket, SOL_SOCKET, name, &value, &length) != 0) return std::nullopt;
  return value;
}

// The digits of its inode, or nothing if it is no socket. mpiexec names a rank's sockets by them,
// because the rank's children inherit its variables but never its sockets.
inline std::optional<std::string> socket_inode(int socket) {
  struct stat facts{};
  if (fstat(socket, &facts) != 0 || !S_ISSOCK(facts.st_mode)) return std::nullopt;
  return text(facts.st_ino);
}

// Calls `await_room` whenever the socket is full. False on failure, with the reason in errno.
bool send_all(int socket, std::string_view bytes, int flags, const auto& await_room) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), flags | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno == EAGAIN) {
      await_room();
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}
inline bool send_all(int socket, std::string_view bytes) {
  return send_all(socket, bytes, 0, [] {});
}

}  // namespace tagline
