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
#include "runtime/transport/ucx/tcp_sockets.hpp"

namespace tagline {

Endpoints::Endpoints(Bootstrap& bootstrap, const Settings& settings, Worker& worker,
                     Activity& activity)
    : peers_(bootstrap.job().rank, bootstrap.job().size),
      bootstrap_(bootstrap),
      settings_(settings),
      worker_(worker),
      activity_(activity),
      directory_(bootstrap, settings.flag(Setting::shm),
                 worker.reaches_other_hosts() || !settings.flag(Setting::shm)),
      casualties_(settings.flag(Setting::fault_tolerance)) {}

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

std::string Endpoints::address_of(ProcessId process) const {
  if (process == bootstrap_.job().rank) return worker_.address();
  const auto spare = spares_.find(process);
  return spare == spares_.end() ? directory_.address_of(process) : spare->second.address;
}

bool Endpoints::shares_memory_with(ProcessId process, const std::string& address) const {
  return directory_.is_local(process) &&
         (Locality::of(address).ipc == Locality::of(worker_.address()).ipc ||
          !worker_.intranode.folder.empty());
}

// Endpoints keep UCX's default error mode: its peer mode rules out shared memory, and it is the
// launcher that notices a death. Even so, UCX reports a network connection that breaks.
int Endpoints::open(ProcessId process, const std::string& address, ucp_ep*& endpoint) {
  const Job& job = bootstrap_.job();
  const DefaultFloatingPoint for_its_scores;
  ucp_ep_params_t parameters{};
  parameters.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
  parameters.address = reinterpret_cast<const ucp_address_t*>(address.data());
  if (casualties_.are_tolerated() || !directory_.is_of_this_job(process) ||
      job.placement.host_of(process) != job.placement.host_of(job.rank)) {
    parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLER;
    parameters.err_handler.arg = this;
    parameters.err_handler.cb = [](void* endpoints, ucp_ep_h broken, ucs_status_t) {
      auto& self = *static_cast<Endpoints*>(endpoints);
      if (const auto lost = self.peers_.at_end_of(broken)) self.broke(*lost);
    };
  }
  const ucs_status_t status = ucx.ucp_ep_create(worker_.handle(), &parameters, &endpoint);
  if (status != UCS_OK) return status;
  worker_.intranode.has_networks_apart |=
      shares_memory_with(process, address) &&
      Locality::of(address).network != Locality::of(worker_.address()).network;
  ++activity_.starts;
  return UCS_OK;
}

void Endpoints::create(ProcessId process) {
  const Job& job = bootstrap_.job();
  const bool is_self = process == job.rank;
  const std::string address = address_of(process);
  if (!is_self) admit_own_hosts();
  const bool is_local = directory_.is_local(process);
  const bool shares_memory = shares_memory_with(process, address);
  std::unique_ptr<LocalPeer> local;
  if (worker_.tuning().copies_within_host() && !is_self && shares_memory) {
    // A process of another job may go at any time, and would never give its channel back.
    local = std::make_unique<LocalPeer>(settings_, ChannelRequest{job.rank, process},
                                        directory_.is_of_this_job(process));
  }
  const auto spare = spares_.extract(process);
  ucp_ep_h endpoint = spare ? spare.mapped().endpoint : nullptr;
  if (const int status = endpoint ? UCS_OK : open(process, address, endpoint); status != UCS_OK) {
    check_ucx(static_cast<ucs_status_t>(status),
              text("reach ", directory_.describe(process),
                   " with UCX_TLS=", worker_.tuning().transports(),
                   is_local && !shares_memory ? " (it has another IPC namespace; share that, "
                                                "or a network and set TAGLINE_NETWORK=on)"
                                              : " (UCX_NET_DEVICES chooses the interfaces)")
                  .c_str());
  }
  ++counters.connections;
  peers_.add(process, {endpoint, credit_window, std::move(local)});
}

bool Endpoints::try_create(ProcessId process) {
  if (casualties_.death_of(process) || casualties_.suspects().contains(process)) return false;
  try {
    create(process);
  } catch (const Error& error) {
    if (!casualties_.are_tolerated()) throw;
    casualties_.suspect(process, text(": ", error.what()));
  }
  return is_connected(process);
}

void Endpoints::broke(ProcessId process) noexcept {
  const std::string detail = or_die(take_complaint);
  if (casualties_.are_tolerated() && directory_.is_of_this_job(process)) {
    casualties_.suspect(process, detail);
  } else {
    directory_.connection_broke(process, detail);
  }
}

void Endpoints::bury(Loss death) {
  casualties_.add(death);
  if (is_connected(death.dead)) buried_.push_back(peers_.remove(death.dead));
}

// Hosts may have addresses in common, such as that of a bridge for containers.
void Endpoints::cut_off_host_of(ProcessId process) {
  std::vector<IpAddress> sources;
  try {
    sources = Locality::sources_of(address_of(process));
  } catch (const Error&) {
    return;  // It had not started MPI.
  }
  const std::vector<IpAddress> own = own_ip_addresses();
  std::erase_if(sources,
                [&](const IpAddress& source) { return std::ranges::count(own, source) > 0; });
  if (TcpFilter* filter = worker_.tcp_filter()) filter->forbid(sources);
  shut_tcp_sockets_to(sources);
}

void Endpoints::keep_address(ProcessId rank) {
  if (is_connected(rank) || spares_.contains(rank)) return;
  try {
    spares_.emplace(rank, Spare{address_of(rank)});
  } catch (const Error&) {
    return;  // It has exited without starting MPI.
  }
}

std::optional<ReturnPath> Endpoints::try_path_to(ProcessId process) {
  if (is_connected(process)) return path_to(process);
  if (casualties_.death_of(process)) return std::nullopt;
  const ExpectedFailures quietly;
  if (!directory_.is_of_this_job(process)) {
    try {
      return path_to(process);
    } catch (const Error&) {
      return std::nullopt;
    }
  }
  keep_address(process);
  const auto found = spares_.find(process);
  if (found == spares_.end()) return std::nullopt;
  Spare& spare = found->second;
  if (ucp_ep_h endpoint = nullptr; !spare.endpoint) {
    admit_own_hosts();
    if (open(process, spare.address, endpoint) != UCS_OK) return std::nullopt;
    spare.endpoint = endpoint;
  }
  return ReturnPath{spare.endpoint};
}

ProcessId Endpoints::admit(ProcessAddress address) {
  if (TcpFilter* filter = worker_.tcp_filter()) filter->allow(Locality::sources_of(address.worker));
  return directory_.admit(std::move(address));
}

void Endpoints::connect_if_local(ProcessId remote) {
  if (!directory_.is_local(remote) || directory_.is_known_to_have_exited(remote) ||
      casualties_.death_of(remote))
    return;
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

  const Peer peer = peers_.remove(remote);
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
