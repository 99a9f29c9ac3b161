#include "runtime/watch/watch_socket.hpp"

#include <fcntl.h>

#include "runtime/base/socket.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/base/words.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline::watch {

// The variable is DESCRIPTOR:INODE.
void WatchSocket::adopt(int reconnected) {
  socket_ = reconnected;
  if (reconnected >= 0) return;
  const Words parts = split(launcher_text("TAGLINE_JOB_WATCH"), ':');
  if (parts.size() != 2) return;
  const int socket = static_cast<int>(parse_integer(parts[0]).value_or(-1));
  if (socket_inode(socket) != parts[1]) return;
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  socket_ = socket;
}

std::vector<Question> WatchSocket::read() {
  char piece[4096];
  ssize_t length = 0;
  while ((length = recv(socket_, piece, sizeof piece, MSG_DONTWAIT)) > 0) {
    unread_.append(piece, length);
  }
  if (length == 0 || (errno != EAGAIN && errno != EINTR)) socket_ = -1;
  std::vector<Question> questions;
  std::string_view rest = unread_;
  while (rest.size() >= sizeof(Question)) questions.push_back(take<Question>(rest));
  unread_ = std::string(rest);
  return questions;
}

// It may block, but only briefly: mpiexec always reads.
void WatchSocket::send(Notice::Kind kind, std::uint32_t number, std::string_view payload) {
  const std::string whole = text(bytes_of(Notice{kind, number, payload.size()}), payload);
  if (socket_ >= 0 && !send_all(socket_, whole)) socket_ = -1;
}

}  // namespace tagline::watch
