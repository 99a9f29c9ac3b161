#include "runtime/bootstrap/reconnect.hpp"

#include <cstring>

#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline::reconnect {
namespace {

enum Part : std::uint8_t { name, secret, lock_name, count };

Words own_parts() { return split(launcher_text(variable), ':'); }

int checked(int result) {
  if (result < 0) fail(ErrorClass::other, "cannot create a socket: ", system_reason(errno));
  return result;
}

Descriptor open_datagram_socket() {
  return Descriptor(checked(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)));
}

bool send_sockets(const Words& parts, const int (&ends)[2]) {
  Datagram datagram;
  password({parts[secret], text(launcher_text("PMI_FD")), text(launcher_text("PMI_RANK")),
            text(launcher_text("PMI_SIZE"))})
      .copy(datagram.password, datagram.data.iov_len);
  cmsghdr* rights = CMSG_FIRSTHDR(&datagram.message);
  *rights = {CMSG_LEN(sizeof ends), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), ends, sizeof ends);
  const UnixAddress address(parts[name]);
  const Descriptor sender = open_datagram_socket();
  return connect(sender.get(), address.get(), address.length) == 0 &&
         TEMP_FAILURE_RETRY(sendmsg(sender.get(), &datagram.message, MSG_NOSIGNAL)) > 0;
}

}  // namespace

bool lock_rank() {
  const Words parts = own_parts();
  if (parts.size() != count) return true;
  const UnixAddress address(parts[lock_name]);
  Descriptor holder = open_datagram_socket();
  if (bind(holder.get(), address.get(), address.length) != 0) return errno != EADDRINUSE;
  holder.release();
  return true;
}

// mpiexec answers with one byte, or closes its ends.
std::optional<Sockets> connect_to_mpiexec() {
  const Words parts = own_parts();
  if (parts.size() != count) return std::nullopt;
  DescriptorPair pmi = socket_pair();
  DescriptorPair watch = socket_pair();
  checked(std::min(pmi.ours.get(), watch.ours.get()));
  if (!send_sockets(parts, {pmi.theirs.get(), watch.theirs.get()})) return std::nullopt;
  pmi.theirs = {};
  char answer = 0;
  if (TEMP_FAILURE_RETRY(read(pmi.ours.get(), &answer, 1)) != 1) return std::nullopt;
  return Sockets{pmi.ours.release(), watch.ours.release()};
}

}  // namespace tagline::reconnect
