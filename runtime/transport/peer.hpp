// What a send needs to know of its destination.
#pragma once

#include <memory>
#include <vector>

#include "runtime/transport/shm/local_peer.hpp"

struct ucp_ep;

namespace tagline {

struct Peer {
  ucp_ep* endpoint = nullptr;
  // The bytes that may be sent without asking; see flow_control.hpp. Zero while it is unconnected.
  std::int64_t credits = 0;
  std::unique_ptr<LocalPeer> local;  // Null unless its messages are copied through shared memory.
};

using Peers = std::vector<Peer>;  // By ProcessId.

}  // namespace tagline
