#include "runtime/transport/ucx/worker.hpp"

#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/text.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/ucx/async_thread.hpp"
#include "runtime/transport/ucx/fifo.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/resources.hpp"
#include "runtime/transport/ucx/shortage.hpp"
#include "runtime/transport/ucx/stream_type.hpp"
#include "runtime/transport/ucx/tcp_sockets.hpp"

namespace tagline {

Worker::Worker(const Job& job, const Settings& settings, Intranode within_host)
    : intranode(std::move(within_host)),
      reaches_other_hosts_(!job.placement.is_one_host() || job.parent_has_network ||
                           settings.flag(Setting::network)),
      tolerates_deaths_(settings.flag(Setting::fault_tolerance)),
      tuning_({settings.flag(Setting::shm), reaches_other_hosts_, intranode, tolerates_deaths_,
               settings.flag(Setting::gpu_direct) && !tolerates_deaths_}),
      offers_rdma_(settings.text(Setting::rdma) == "auto" ? tuning_.has_rdma() && !tolerates_deaths_
                                                          : settings.text(Setting::rdma) == "on") {
  allow_descriptors_for(tuning_.may_use_tcp() ? job.size : 0);
  listen_for_shortages(tuning_.uses_posix_memory(), ucx_setting("UCX_LOG_LEVEL").has_value());
  tame_ucx_resources();
  if (tolerates_deaths_) {
    reset_tcp_at_death(true);
    work_around_broken_sends();
    expect_peers_to_die();
  }
  watch_ucx_thread();
  adopt_fifos(!tuning_.config().has_chosen_any("FIFO_SIZE") &&
              !tuning_.config().has_chosen_any("FIFO_ELEM_SIZE"));
  if (tuning_.may_use_tcp() && settings.flag(Setting::tcp_filter)) {
    tcp_filter_ = std::make_unique<TcpFilter>();
  }
  try {
    open(job);
  } catch (...) {
    close();
    throw;
  }
  expect_no_shortage();
  tuning_.config().allow_memory_events();
}

void Worker::open(const Job& job) {
  ucp_config_t* config = nullptr;
  check_ucx(ucx.ucp_config_read(nullptr, nullptr, &config), "read its UCX_* settings");
  ucp_params_t context{};
  context.field_mask =
      UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_REQUEST_SIZE | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
  context.features = UCP_FEATURE_TAG | UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  if (offers_rdma_) context.features |= UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64;
  context.request_size = sizeof(Posted);
  context.estimated_num_eps = job.size;
  const auto status =
      ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &context, config, &context_);
  ucx.ucp_config_release(config);
  check_ucx(status, text("start with UCX_TLS=", tuning_.transports()).c_str());

  ucp_worker_params_t worker{};
  worker.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
  worker.thread_mode = UCS_THREAD_MODE_SERIALIZED;  // By the engine lock.
  check_ucx(ucx.ucp_worker_create(context_, &worker, &worker_), "create a worker");
  fifo_ = finish_adopting_fifos();
  if (tolerates_deaths_ && fifo_.is_needed && !fifo_.end) {
    fail(ErrorClass::other,
         "fault tolerance cannot mend UCX's shared memory under valgrind, or with ",
         "transports or FIFO sizes of your own choice; unset those, or set TAGLINE_SHM=off");
  }
  check_ucx(ucx.ucp_worker_get_efd(worker_, &descriptor_), "give an event descriptor");
  stream_type_ = create_stream_type();
  if (tuning_.puts_over_tcp()) local_byte_type_ = create_byte_type(nullptr);

  ucp_address_t* address = nullptr;
  std::size_t length = 0;
  check_ucx(ucx.ucp_worker_get_address(worker_, &address, &length), "give its address");
  address_.assign(reinterpret_cast<const char*>(address), length);
  ucx.ucp_worker_release_address(worker_, address);
  address_ += Locality::own(job).write(tuning_.may_use_tcp() ? own_ip_addresses()
                                                             : std::vector<IpAddress>());
}

// Destroying the worker closes its endpoints without waiting for peers, which may have exited.
void Worker::close() noexcept {
  if (!context_) return;
  if (tolerates_deaths_) or_die([] { reset_tcp_at_death(false); });
  // UCX would complain of every unreceived message, and of peers that hung up.
  const ExpectedFailures quietly;
  if (worker_) ucx.ucp_worker_destroy(worker_);
  if (stream_type_) ucx.ucp_dt_destroy(stream_type_);
  if (local_byte_type_) ucx.ucp_dt_destroy(local_byte_type_);
  ucx.ucp_cleanup(std::exchange(context_, nullptr));
}

std::string Worker::description() const {
  return text("UCX ", ucx.ucp_get_version_string(), " (", tuning_.config().library_path(),
              "), transports ", tuning_.transports());
}

}  // namespace tagline
