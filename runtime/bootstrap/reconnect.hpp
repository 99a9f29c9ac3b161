// How a rank reaches mpiexec if a wrapper has closed the sockets that it was to inherit, as
// Python's subprocess does. It sends new ones, with its own secret, in a datagram to mpiexec's
// listener.
#pragma once

#include <sys/socket.h>

#include <optional>
#include <string>

#include "runtime/base/words.hpp"

namespace tagline::reconnect {

// The listener's name, the rank's secret, and the name of its lock, with ':' between them.
inline constexpr const char* variable = "TAGLINE_JOB_RECONNECT";

// What identifies a rank. It holds the values of PMI_FD, PMI_RANK and PMI_SIZE too, because a
// process that another launcher has started below the rank inherits the secret as well.
inline std::string password(const Words& secret_and_place) { return join(secret_and_place, ' '); }

// A datagram with the ends of two sockets: for PMI, and for the search for deadlocks.
struct Datagram {
  Datagram() = default;
  Datagram(const Datagram&) = delete;
  Datagram& operator=(const Datagram&) = delete;

  char password[128] = {};
  iovec data{password, sizeof password - 1};
  alignas(cmsghdr) char rights[CMSG_SPACE(2 * sizeof(int))] = {};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = rights, .msg_controllen = sizeof rights};
};

// The rank's side.

// The process that uses MPI as the rank holds this lock until it exits. False if another does.
bool lock_rank();

struct Sockets {
  int pmi;
  int watch;
};
// Nothing if mpiexec cannot be reached, or does not know this process.
std::optional<Sockets> connect_to_mpiexec();

}  // namespace tagline::reconnect
