// The worker's life, endpoints and progress.
#include "runtime/transport/transport.hpp"

#include <algorithm>
#include <set>

#include "runtime/base/counters.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/scoped_state.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/transport/gate.hpp"
#include "runtime/transport/inlets.hpp"
#include "runtime/transport/outlets.hpp"
#include "runtime/transport/ring_guard.hpp"
#include "runtime/transport/shortage.hpp"
#include "runtime/transport/stream_type.hpp"
#include "runtime/transport/ucx.hpp"
#include "runtime/transport/ucx_resources.hpp"
#include "runtime/transport/ucx_thread.hpp"

namespace tagline {

Transport::Transport(Bootstrap& bootstrap, const Settings& settings, Neighbourhood neighbourhood)
    : peers_(bootstrap.job().size),
      backlog_(settings.number(Setting::backlog)),
      bootstrap_(bootstrap),
      settings_(settings),
      reaches_other_hosts_(!bootstrap.job().placement.is_one_host() ||
                           bootstrap.job().parent_has_network || settings.flag(Setting::network)),
      neighbourhood_(std::move(neighbourhood)),
      tuning_({settings.flag(Setting::shm), reaches_other_hosts_, neighbourhood_}),
      directory_(make<Directory>(bootstrap, settings.flag(Setting::shm),
                                 reaches_other_hosts_ || !settings.flag(Setting::shm))) {
  allow_descriptors_for(tuning_.may_use_tcp() ? known_processes() : 0);
  listen_for_shortages(tuning_.uses_posix_memory(), ucx_setting("UCX_LOG_LEVEL").has_value());
  tame_ucx_resources();
  watch_ucx_thread();
  guard_rings();
  if (tuning_.may_use_tcp() && settings.flag(Setting::tcp_filter)) gate_ = std::make_unique<Gate>();
  description_ = text("UCX ", ucx.ucp_get_version_string(), " (", tuning_.config().library_path(),
                      "), transports ", tuning_.transports());
  try {
    open_worker();
  } catch (...) {
    close();
    throw;
  }
  expect_no_shortage();
  tuning_.config().allow_memory_events();

  listen(Topic::credit_request, this);
  listen(Topic::credit_grant, this);
  const Job& job = bootstrap.job();
  const int neighbours = job.placement.ranks_on_host(job.placement.host_of(job.rank)) - 1;
  inlets_ = std::make_unique<Inlets>(*this, tuning_.copies_within_host() ? neighbours : 0);
  outlets_ = std::make_unique<Outlets>(*this);
}

void Transport::open_worker() {
  ucp_config_t* config = nullptr;
  check_ucx(ucx.ucp_config_read(nullptr, nullptr, &config), "read its UCX_* settings");
  ucp_params_t context{};
  context.field_mask =
      UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_REQUEST_SIZE | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
  context.features = UCP_FEATURE_TAG | UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  context.request_size = sizeof(Posted);
  context.estimated_num_eps = peers_.size();
  const auto status =
      ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &context, config, &context_);
  ucx.ucp_config_release(config);
  check_ucx(status, text("start with UCX_TLS=", tuning_.transports()).c_str());

  ucp_worker_params_t worker{};
  worker.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
  worker.thread_mode = UCS_THREAD_MODE_SERIALIZED;  // By the engine lock.
  check_ucx(ucx.ucp_worker_create(context_, &worker, &worker_), "create a worker");
  check_ucx(ucx.ucp_worker_get_efd(worker_, &descriptor_), "give an event descriptor");
  stream_type_ = create_stream_type();
  accept_notes();

  ucp_address_t* address = nullptr;
  std::size_t length = 0;
  check_ucx(ucx.ucp_worker_get_address(worker_, &address, &length), "give its address");
  address_.assign(reinterpret_cast<const char*>(address), length);
  ucx.ucp_worker_release_address(worker_, address);
  address_ += Surroundings::own(bootstrap_.job())
                  .write(tuning_.may_use_tcp() ? own_ip_addresses() : std::vector<IpAddress>());
}

Transport::~Transport() { close(); }

// Destroying the worker closes its endpoints without waiting for peers, which may have exited.
void Transport::close() noexcept {
  if (!context_) return;

  // UCX would complain of every message that the program left unreceived, and of peers that hung
  // up.
  const ExpectedFailures quietly;
  cancellations_.clear();
  drop_held_sends();
  inlets_ = nullptr;
  outlets_ = nullptr;
  if (worker_) ucx.ucp_worker_destroy(worker_);
  if (stream_type_) ucx.ucp_dt_destroy(stream_type_);
  ucx.ucp_cleanup(context_);
}

void Transport::rest() noexcept {
  cancel_oldest_first();
  stop_ucx_thread();
}

void Transport::resume() { resume_ucx_thread(); }

// One rank speaks for its host, unless ranks have networks of their own.
void Transport::admit_own_hosts() {
  if (std::exchange(has_admitted_own_hosts_, true) || !gate_) return;
  const Job& job = bootstrap_.job();
  const bool asks_all = job.has_own_network || bootstrap_.is_raised(Flag::own_network);
  std::set<int> known_hosts;
  if (!asks_all) known_hosts.insert(job.placement.host_of(job.rank));
  for (int rank = 0; rank < job.size && gate_->has_listeners(); ++rank) {
    if (known_hosts.contains(job.placement.host_of(rank))) continue;
    try {
      gate_->allow(Surroundings::sources_of(bootstrap_.address_of(rank)));
    } catch (const Error&) {
      continue;  // It has exited without starting MPI.
    }
    if (!asks_all) known_hosts.insert(job.placement.host_of(rank));
  }
  gate_->stop_expecting();
}

int Transport::host_of(ProcessId process) const { return directory_->host_of(process); }

// Endpoints keep UCX's default error mode: its peer mode rules out shared memory, and it is the
// launcher that notices a death. Even so, UCX reports a network connection that breaks.
ucp_ep* Transport::endpoint_to(ProcessId process) {
  if (peers_[process].endpoint) return peers_[process].endpoint;
  const std::string remote =
      process == bootstrap_.job().rank ? address() : directory_->address_of(process);
  if (process != bootstrap_.job().rank) admit_own_hosts();
  const DefaultFloatingPoint for_its_scores;
  ucp_ep_params_t parameters{};
  parameters.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
  parameters.address = reinterpret_cast<const ucp_address_t*>(remote.data());
  const Job& job = bootstrap_.job();
  if (!directory_->is_of_this_job(process) ||
      job.placement.host_of(process) != job.placement.host_of(job.rank)) {
    parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLER;
    parameters.err_handler.arg = this;
    parameters.err_handler.cb = [](void* transport, ucp_ep_h broken, ucs_status_t) {
      auto& self = *static_cast<Transport*>(transport);
      const auto peer = std::ranges::find(self.peers_, broken, &Peer::endpoint);
      if (peer == self.peers_.end()) return;
      self.directory_->connection_broke(static_cast<ProcessId>(peer - self.peers_.begin()),
                                        or_die(take_complaint));
    };
  }
  const Surroundings ours = Surroundings::of(address_);
  const Surroundings theirs = Surroundings::of(remote);
  const bool is_neighbour = host_of(process) == host_of(job.rank);
  const bool shares_memory =
      is_neighbour && (theirs.ipc == ours.ipc || !neighbourhood_.folder.empty());
  ucp_ep_h endpoint = nullptr;
  if (const auto status = ucx.ucp_ep_create(worker_, &parameters, &endpoint); status != UCS_OK) {
    check_ucx(status,
              text("reach ", directory_->describe(process), " with UCX_TLS=", tuning_.transports(),
                   is_neighbour && !shares_memory ? " (it has another IPC namespace; share that, "
                                                    "or a network and set TAGLINE_NETWORK=on)"
                                                  : " (UCX_NET_DEVICES chooses the interfaces)")
                  .c_str());
  }
  neighbourhood_.has_networks_apart |= shares_memory && theirs.network != ours.network;
  ++activity_;
  ++counters.connections;
  Peer& peer = peers_[process];
  if (tuning_.copies_within_host() && process != job.rank && shares_memory) {
    peer.outlet = outlets_->add();
  }
  peer.allowance = peer.unannounced = credit_window;
  return peer.endpoint = endpoint;
}

inline bool Transport::has_busy_pipes() const { return inlets_->is_busy() || outlets_->is_busy(); }

bool Transport::poll() noexcept {
  if (rarely(!cancellations_.empty())) {
    cancel_oldest_first();
    return true;
  }
  const bool moved = ucx.ucp_worker_progress(worker_) != 0;
  if (inbox_.empty() && !backlog_.has_waiting_senders() && !has_busy_pipes()) [[likely]] {
    return moved;
  }
  return poll_slowly() || moved;
}

bool Transport::poll_slowly() noexcept {
  bool moved = !inbox_.empty();
  try {
    if (moved) deliver_notes();
    if (backlog_.is_short()) release_senders();
    if (outlets_->is_busy()) moved |= outlets_->pump();
    if (inlets_->is_busy()) moved |= inlets_->pump();
  } catch (...) {
    die_of_exception();
  }
  return moved;
}

bool Transport::has_work_besides(const Pending& pending) const {
  return unfinished_sends_ > std::ssize(pending.sends) || !inbox_.empty() ||
         !cancellations_.empty() || backlog_.has_waiting_senders() || has_busy_pipes();
}

bool Transport::arm() {
  if (!inbox_.empty() || !cancellations_.empty()) return false;
  return ucx.ucp_worker_arm(worker_) == UCS_OK && !has_busy_pipes() &&
         !neighbourhood_.has_networks_apart;
}

}  // namespace tagline
