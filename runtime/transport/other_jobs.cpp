// What the transport does for connections to other jobs, which come and go.
#include "runtime/transport/directory.hpp"
#include "runtime/transport/outlets.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/transport/ucx.hpp"

namespace tagline {

ProcessId Transport::admit(Card card) {
  const ProcessId process = directory_->admit(std::move(card));
  peers_.resize(directory_->size());
  return process;
}

// A peer names this end of a connection by its address in memory, so an endpoint may be closed only
// when nothing more can arrive: the peer has exited, and all that it sent has been taken in.
void Transport::close_endpoints_of_exited() {
  std::vector<ProcessId> exited;
  for (ProcessId process = directory_->job_size(); process < known_processes(); ++process) {
    if (is_connected(process) && !peers_[process].first_held &&
        directory_->is_known_to_have_exited(process)) {
      exited.push_back(process);
    }
  }
  if (exited.empty()) return;
  while (poll()) {
  }
  release_senders();
  for (const ProcessId process : exited) {
    const ucp_request_param_t parameters{};
    void* request = ucx.ucp_ep_close_nbx(std::exchange(peers_[process], {}).endpoint, &parameters);
    if (UCS_PTR_IS_PTR(request)) ucx.ucp_request_free(request);
  }
}

std::vector<std::pair<ProcessId, Envelope>> Transport::unfinished_sends() const {
  std::vector<std::pair<ProcessId, Envelope>> sends;
  if (!is_sending()) return sends;
  for (const auto& send : pending().sends) sends.emplace_back(send.to, send.envelope);
  outlets_->list_unfinished(sends);
  for (const Peer& peer : peers_) {
    for (const Send* held = peer.first_held; held; held = held->next_held) {
      sends.emplace_back(held->to, held->envelope);
    }
  }
  return sends;
}

}  // namespace tagline
