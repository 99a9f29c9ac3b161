// The worker's life, endpoints and progress.
#include "runtime/transport/transport.hpp"

#include <algorithm>
#include <cstdlib>

#include "runtime/base/counters.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/transport/inlets.hpp"
#include "runtime/transport/outlets.hpp"
#include "runtime/transport/roll_call.hpp"
#include "runtime/transport/shortage.hpp"
#include "runtime/transport/stream_type.hpp"
#include "runtime/transport/ucx.hpp"

namespace tagline {

Transport::Transport(Bootstrap& bootstrap, const Settings& settings)
    : peers_(bootstrap.job().size),
      backlog_(settings.number(Setting::backlog)),
      bootstrap_(bootstrap),
      settings_(settings),
      reaches_other_hosts_(!bootstrap.job().placement.is_one_host() ||
                           bootstrap.job().parent_has_network || settings.flag(Setting::network)),
      tuning_({settings.flag(Setting::shm), reaches_other_hosts_}),
      directory_(make<Directory>(bootstrap, settings.flag(Setting::shm),
                                 reaches_other_hosts_ || !settings.flag(Setting::shm))) {
  tuning_.apply();
  try {
    const bool has_network = reaches_other_hosts_ || !settings.flag(Setting::shm);
    allow_descriptors_for(has_network ? known_processes() : 0);
    const std::string path = load_ucx();
    listen_for_shortages(tuning_.uses_posix_memory());
    description_ = text("UCX ", ucx.ucp_get_version_string(), " (", path, "), transports ",
                        tuning_.transports());
    open_worker();
  } catch (...) {
    tuning_.restore();
    close();
    throw;
  }
  tuning_.restore();
  listen(Topic::credit_request, this);
  listen(Topic::credit_grant, this);
  const Job& job = bootstrap.job();
  const int neighbours = job.placement.ranks_on_host(job.placement.host_of(job.rank)) - 1;
  inlets_ = std::make_unique<Inlets>(*this, tuning_.copies_within_host() ? neighbours : 0);
  outlets_ = std::make_unique<Outlets>(*this);
  roll_call_ = std::make_unique<RollCall>(*this);
  events_until_roll_call_ = RollCall::period();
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
}

Transport::~Transport() { close(); }

// Destroying the worker closes its endpoints without waiting for peers, which may have exited.
void Transport::close() noexcept {
  if (!context_) return;
  // UCX would complain of every message that the program left unreceived, and of peers that hung
  // up.
  if (!std::getenv("UCX_LOG_LEVEL")) ucx.ucs_global_opts_set_value("LOG_LEVEL", "fatal");
  drop_held_sends();
  inlets_ = nullptr;
  outlets_ = nullptr;
  if (worker_) ucx.ucp_worker_destroy(worker_);
  if (stream_type_) ucx.ucp_dt_destroy(stream_type_);
  ucx.ucp_cleanup(context_);
}

std::string Transport::address() const {
  ucp_address_t* address = nullptr;
  std::size_t length = 0;
  check_ucx(ucx.ucp_worker_get_address(worker_, &address, &length), "give its address");
  std::string bytes(reinterpret_cast<const char*>(address), length);
  ucx.ucp_worker_release_address(worker_, address);
  return bytes + Directory::address_suffix();
}

int Transport::host_of(ProcessId process) const { return directory_->host_of(process); }

// Endpoints keep UCX's default error mode: its peer mode rules out shared memory, and it is the
// launcher that notices a death. Even so, UCX reports a network connection that breaks.
ucp_ep* Transport::endpoint_to(ProcessId process) {
  if (peers_[process].endpoint) return peers_[process].endpoint;
  const std::string remote =
      process == bootstrap_.job().rank ? address() : directory_->address_of(process);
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
      self.directory_->connection_broke(static_cast<ProcessId>(peer - self.peers_.begin()));
    };
  }
  ucp_ep_h endpoint = nullptr;
  if (const auto status = ucx.ucp_ep_create(worker_, &parameters, &endpoint); status != UCS_OK) {
    check_ucx(status, text("reach ", directory_->describe(process), " with UCX_TLS=",
                           tuning_.transports(), " (UCX_NET_DEVICES chooses the interfaces)")
                          .c_str());
  }
  ++activity_;
  ++counters.connections;
  Peer& peer = peers_[process];
  if (tuning_.copies_within_host() && process != job.rank &&
      host_of(process) == host_of(job.rank)) {
    peer.outlet = outlets_->add();
  }
  peer.allowance = peer.unannounced = credit_window;
  return peer.endpoint = endpoint;
}

inline bool Transport::has_busy_pipes() const { return inlets_->is_busy() || outlets_->is_busy(); }

bool Transport::poll() noexcept {
  const unsigned events = ucx.ucp_worker_progress(worker_);
  const bool moved = events != 0;
  if (moved) {
    events_until_roll_call_ -= events;
    if (rarely(events_until_roll_call_ < 0)) return poll_slowly() || moved;
  }
  if (inbox_.empty() && !backlog_.has_waiting_senders() && !has_busy_pipes()) [[likely]] {
    return moved;
  }
  return poll_slowly() || moved;
}

bool Transport::poll_slowly() noexcept {
  bool moved = !inbox_.empty();
  try {
    if (moved) deliver_notes();
    if (events_until_roll_call_ < 0) {
      events_until_roll_call_ = RollCall::period();
      roll_call_->call_neighbours();
    }
    if (backlog_.is_short()) release_senders();
    if (outlets_->is_busy()) moved |= outlets_->pump();
    if (inlets_->is_busy()) moved |= inlets_->pump();
  } catch (...) {
    die(current_error().what());
  }
  return moved;
}

bool Transport::has_work_besides(const Pending& pending) const {
  return unfinished_sends_ > std::ssize(pending.sends) || !inbox_.empty() ||
         backlog_.has_waiting_senders() || has_busy_pipes();
}

bool Transport::arm() {
  if (!inbox_.empty()) return false;
  return ucx.ucp_worker_arm(worker_) == UCS_OK && !has_busy_pipes();
}

}  // namespace tagline
