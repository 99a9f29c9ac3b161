// Pipes and socket pairs between this process and a child. No program inherits them unasked.
#pragma once

#include <fcntl.h>
#include <sys/socket.h>

#include "launcher/system/descriptor.hpp"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {

struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

// Ours is the end to read.
inline Ends make_pipe() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "make a pipe for a rank");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

inline Ends make_sockets() {
  int ends[2];
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket for a rank");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

inline Descriptor duplicate(int descriptor) {
  return Descriptor(checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "copy a descriptor"));
}

}  // namespace tagline::launcher
