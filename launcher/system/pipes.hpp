// Pipes and socket pairs between this process and a child. No program inherits them unasked.
#pragma once

#include <fcntl.h>

#include "launcher/system/failure.hpp"
#include "runtime/base/socket.hpp"

namespace tagline::launcher {

// Ours is the end to read.
inline DescriptorPair make_pipe() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "make a pipe for a rank");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

inline DescriptorPair make_sockets() {
  DescriptorPair sockets = socket_pair();
  checked(sockets.ours.get(), "make a socket for a rank");
  return sockets;
}

inline Descriptor duplicate(int descriptor) {
  return Descriptor(checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "copy a descriptor"));
}

}  // namespace tagline::launcher
