// What a send needs to know of its destination.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/base/hints.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/transport/shm/local_peer.hpp"

struct ucp_ep;

namespace tagline {

struct Peer {
  ucp_ep* endpoint = nullptr;
  // The bytes that may be sent without asking; see flow_control.hpp. Zero while it is unconnected.
  std::int64_t credits = 0;
  std::unique_ptr<LocalPeer> local;  // Null unless its messages are copied through shared memory.
};

// The processes next to this one have places in an array, as all of a small job's do. Any other
// takes memory only once it is connected.
class Peers {
 public:
  Peers(ProcessId self, int job_size);

  // All that were never added share one, which must not be changed.
  Peer& operator[](ProcessId process) noexcept {
    const auto place = static_cast<unsigned>(process - first_near_);
    return usually(place < near_count_) ? near_[place] : find_far(process);
  }
  const Peer& operator[](ProcessId process) const { return const_cast<Peers&>(*this)[process]; }

  void add(ProcessId process, Peer peer);
  Peer remove(ProcessId process);
  std::optional<ProcessId> at_end_of(const ucp_ep* endpoint) const;

 private:
  [[gnu::pure]] Peer& find_far(ProcessId process) noexcept;

  ProcessId first_near_;
  unsigned near_count_;
  std::vector<Peer> near_;
  std::unordered_map<ProcessId, Peer> far_;
  Peer unconnected_;
};

}  // namespace tagline
