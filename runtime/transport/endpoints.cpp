#include "runtime/transport/endpoints.hpp"

#include <algorithm>
#include <set>

#include "runtime/base/counters.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/scoped_state.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/flow_control.hpp"
#include "runtime/transport/ucx/async_thread.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/shortage.hpp"

namespace tagline {

Endpoints::Endpoints(Bootstrap& bootstrap, const Settings& settings, Worker& worker,
                     Activity& activity)
    : peers_(bootstrap.job().size),
      bootstrap_(bootstrap),
      settings_(settings),
      worker_(worker),
      activity_(activity),
      directory_(bootstrap, settings.flag(Setting::shm),
                 worker.reaches_other_hosts() || !settings.flag(Setting::shm)) {}

// One rank speaks for its host, unless ranks have networks of their own.
void Endpoints::admit_own_hosts() {
  TcpFilter* filter = worker_.tcp_filter();
  if (std::exchange(has_admitted_own_hosts_, true) || !filter) return;
  const Job& job = bootstrap_.job();
  const bool asks_all = job.has_own_network || bootstrap_.is_raised(Flag::own_network);
  std::set<int> known_hosts;
  if (!asks_all) known_hosts.insert(job.placement.host_of(job.rank));
  for (int rank = 0; rank < job.size && filter->has_listeners(); ++rank) {
    if (known_hosts.contains(job.placement.host_of(rank))) continue;
    try {
      filter->allow(Locality::sources_of(bootstrap_.address_of(rank)));
    } catch (const Error&) {
      continue;  // It has exited without starting MPI.
    }
    if (!asks_all) known_hosts.insert(job.placement.host_of(rank));
  }
  filter->stop_expecting();
}

// Endpoints keep UCX's default error mode: its peer mode rules out shared memory, and it is the
// launcher that notices a death. Even so, UCX reports a network connection that breaks.
void Endpoints::create(ProcessId process) {
  const Job& job = bootstrap_.job();
  const bool is_self = process == job.rank;
  const std::string address = is_self ? worker_.address() : directory_.address_of(process);
  if (!is_self) admit_own_hosts();
  const DefaultFloatingPoint for_its_scores;
  ucp_ep_params_t parameters{};
  parameters.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
  parameters.address = reinterpret_cast<const ucp_address_t*>(address.data());
  if (!directory_.is_of_this_job(process) ||
      job.placement.host_of(process) != job.placement.host_of(job.rank)) {
    parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLER;
    parameters.err_handler.arg = this;
    parameters.err_handler.cb = [](void* endpoints, ucp_ep_h broken, ucs_status_t) {
      auto& self = *static_cast<Endpoints*>(endpoints);
      const auto peer = std::ranges::find(self.peers_, broken, &Peer::endpoint);
      if (peer == self.peers_.end()) return;
      self.directory_.connection_broke(static_cast<ProcessId>(peer - self.peers_.begin()),
                                       or_die(take_complaint));
    };
  }
  const Locality ours = Locality::of(worker_.address());
  const Locality theirs = Locality::of(address);
  const bool is_local = directory_.is_local(process);
  const bool shares_memory =
      is_local && (theirs.ipc == ours.ipc || !worker_.intranode.folder.empty());
  std::unique_ptr<LocalPeer> local;
  if (worker_.tuning().copies_within_host() && !is_self && shares_memory) {
    // A process of another job may go at any time, and would never give its channel back.
    local = std::make_unique<LocalPeer>(settings_, ChannelRequest{job.rank, process},
                                        directory_.is_of_this_job(process));
  }
  ucp_ep_h endpoint = nullptr;
  if (const auto status = ucx.ucp_ep_create(worker_.handle(), &parameters, &endpoint);
      status != UCS_OK) {
    check_ucx(status,
              text("reach ", directory_.describe(process),
                   " with UCX_TLS=", worker_.tuning().transports(),
                   is_local && !shares_memory ? " (it has another IPC namespace; share that, "
                                                "or a network and set TAGLINE_NETWORK=on)"
                                              : " (UCX_NET_DEVICES chooses the interfaces)")
                  .c_str());
  }
  worker_.intranode.has_networks_apart |= shares_memory && theirs.network != ours.network;
  ++activity_.starts;
  ++counters.connections;
  peers_[process] = {endpoint, credit_window, std::move(local)};
}

ProcessId Endpoints::admit(ProcessAddress address) {
  if (TcpFilter* filter = worker_.tcp_filter()) filter->allow(Locality::sources_of(address.worker));
  const ProcessId process = directory_.admit(std::move(address));
  peers_.resize(directory_.size());
  return process;
}

void Endpoints::connect_if_local(ProcessId remote) {
  if (!directory_.is_local(remote) || directory_.is_known_to_have_exited(remote)) return;
  const ExpectedFailures quietly;
  try {
    connect(remote);
  } catch (const Error&) {
    return;  // The first message to it will say why.
  }
}

// To close it would not do: UCX keeps an endpoint that its peer has ever used, with the segments.
bool Endpoints::destroy(ProcessId remote) {
  const ExpectedFailures quietly;
  const ucp_request_param_t parameters{};
  void* request = ucx.ucp_ep_flush_nbx(peers_[remote].endpoint, &parameters);
  if (UCS_PTR_IS_PTR(request)) {
    ucx.ucp_request_free(request);
    return false;
  }
  const auto is_for_it = [&](const PendingSend& send) { return send.to == remote; };
  if (std::ranges::any_of(activity_.pending().sends, is_for_it)) return false;

  const Peer peer = std::exchange(peers_[remote], {});
  ++destroyed_;
  if (UCS_PTR_IS_ERR(request)) {
    request = ucx.ucp_ep_close_nbx(peer.endpoint, &parameters);
    if (UCS_PTR_IS_PTR(request)) ucx.ucp_request_free(request);
  } else {
    exclude_ucx_thread([&] { ucx.ucp_ep_disconnected(peer.endpoint, 1); });
  }
  return true;
}

}  // namespace tagline
