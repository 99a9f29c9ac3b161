#include "runtime/transport/peer.hpp"

#include <algorithm>
#include <utility>

namespace tagline {
namespace {

constexpr int most_near_peers = 256;

}  // namespace

Peers::Peers(ProcessId self, int job_size)
    : first_near_(std::max(std::min(self - most_near_peers / 2, job_size - most_near_peers), 0)),
      near_count_(std::min(job_size, most_near_peers)),
      near_(near_count_) {}

Peer& Peers::find_far(ProcessId process) noexcept {
  const auto found = far_.find(process);
  return found == far_.end() ? unconnected_ : found->second;
}

void Peers::add(ProcessId process, Peer peer) {
  Peer& known = (*this)[process];
  (&known == &unconnected_ ? far_[process] : known) = std::move(peer);
}

Peer Peers::remove(ProcessId process) {
  Peer peer = std::exchange((*this)[process], {});
  far_.erase(process);
  return peer;
}

std::optional<ProcessId> Peers::at_end_of(const ucp_ep* endpoint) const {
  const auto near = std::ranges::find(near_, endpoint, &Peer::endpoint);
  if (near != near_.end()) return first_near_ + static_cast<int>(near - near_.begin());
  for (const auto& [process, peer] : far_) {
    if (peer.endpoint == endpoint) return process;
  }
  return std::nullopt;
}

}  // namespace tagline
