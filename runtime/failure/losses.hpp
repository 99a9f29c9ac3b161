// Which operations on a damaged communicator are lost.
//
// A message that has arrived whole is received even if its sender has died since. A transfer that
// has begun with a living process runs to its end, since that may be reading or writing the buffer.
#pragma once

#include <optional>

#include "runtime/comm/comm.hpp"

namespace tagline::failure {

// With which anything fails that needs this peer. For any_source, one death that the program has
// not acknowledged is enough.
std::optional<Loss> loss_with(const Comm& comm, int peer);

// In place of the Receiver's functions.
void receive(const Comm& comm, int source, Pattern pattern, const Buffer& room, Transfer& transfer);
void receive(const Comm& comm, const Arrival& claimed, const Buffer& room, Transfer& transfer);

// Ends what is under way and lost, on all communicators, and tells their observers.
void end_lost_transfers(Services& services);

// Drops the messages that nothing can receive any more, which may be in a channel's way.
void discard_lost_messages(Services& services);

// From now on every call on it fails, in this process.
void end_all(Comm& comm, Loss loss);

}  // namespace tagline::failure
