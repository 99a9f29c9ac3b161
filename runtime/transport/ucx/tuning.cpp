#include "runtime/transport/ucx/tuning.hpp"

#include <sys/shm.h>
#include <sys/utsname.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/text.hpp"
#include "runtime/gpu/detection.hpp"
#include "runtime/transport/interfaces.hpp"
#include "runtime/transport/protocol.hpp"
#include "runtime/transport/ucx/fifo.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/rdma.hpp"

namespace tagline {
namespace {

// That the host has run out for the moment is no reason: all its ranks must choose alike.
bool system_v_memory_works() {
  const int segment = shmget(IPC_PRIVATE, 32 << 20, IPC_CREAT | SHM_NORESERVE | 0600);
  if (segment >= 0) shmctl(segment, IPC_RMID, nullptr);
  return segment >= 0 || errno == ENOSPC;
}

// An older UCX copies only in the calling thread's context, and the helper thread has none.
bool works_on_any_gpu() { return strverscmp(ucx.ucp_get_version_string(), "1.19") >= 0; }

std::string own_architecture() {
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace

bool is_fifo_sound(const char* ucx_version, std::string_view architecture) {
  return architecture == "x86_64" || strverscmp(ucx_version, "1.16") >= 0;
}

Tuning::Tuning(const Reach& reach)
    : has_rdma_port_(has_active_rdma_port()), config_(has_rdma_port_ && reach.other_hosts) {
  const bool has_chosen = config_.chosen("UCX_TLS") || config_.chosen("UCX_MODULES");
  // Before UCX's modules are loaded, since one of those would load a driver itself.
  const char* gpu = reach.wants_gpu_transports && gpu::has_driver_at_start() && works_on_any_gpu()
                        ? gpu::vendor->name
                        : "";
  config_.choose_modules(has_chosen || (has_rdma_port_ && reach.other_hosts), gpu);
  has_rdma_ = has_rdma_port_ && (reach.other_hosts || has_chosen) && ucx_has_devices("ib");
  if (*gpu) find_gpu_transports(gpu);
  prefer_memory(reach);
  prefer_transports(reach);
  prefer_sizes();

  // A message would otherwise name its endpoint by an address, which a broken connection frees.
  if (reach.tolerates_deaths && may_use_tcp_) config_.prefer("UCX_PROTO_INDIRECT_ID", "on");
  const bool has_segments =
      memory_ == "sysv" || (!memory_.empty() && !reach.intranode.folder.empty());
  // An adapter that matches tags would carry a host's messages too, apart from its active messages.
  copies_within_host_ = has_segments && !has_chosen && !config_.chosen("UCX_RNDV_THRESH") &&
                        !config_.has_chosen_any("TM_ENABLE");
  // Only a registration cache needs libc's mapping functions patched.
  if (has_rdma_) {
    config_.allow_memory_events();
    return;
  }

  config_.prefer("UCX_RCACHE_ENABLE", "n");
  config_.prefer("UCX_RNDV_THRESH", text(rendezvous_bytes));
  // UCX 1.22 would send even one byte by TCP's "zero copy", which takes a tenth longer.
  config_.prefer("UCX_ZCOPY_THRESH", "16k");

  if (may_use_tcp_) prefer_network(reach);
}

// UCX would take memory that its cache has not seen being allocated for the host's.
void Tuning::find_gpu_transports(const std::string& vendor) {
  const auto chosen = config_.chosen("UCX_TLS");
  const bool is_allowed = !chosen || *chosen == "all" ||
                          (chosen->find(vendor) == std::string::npos) == chosen->starts_with('^');
  if (!is_allowed || !ucx_has_devices(vendor + "_cpy")) return;
  gpu_transports_ = vendor;
  if (!config_.chosen("UCX_MEMTYPE_CACHE")) ucx.ucs_global_opts_set_value("MEMTYPE_CACHE", "n");
}

// Nothing outside the host can reach a job that stays within it.
void Tuning::prefer_network(const Reach& reach) {
  const bool leads_outward = reach.other_hosts || reach.intranode.has_networks_apart;
  config_.prefer("UCX_NET_DEVICES", leads_outward ? join(outward_interfaces(), ',') : "lo");
  // TCP's emulated put is received straight into the program's buffer. UCX would use it within a
  // host too, so the Sender has to know those peers. Older versions gain nothing by it.
  puts_over_tcp_ = (copies_within_host_ || memory_.empty()) &&
                   strverscmp(ucx.ucp_get_version_string(), "1.22") >= 0;
  config_.prefer("UCX_TCP_PUT_ENABLE", puts_over_tcp_ ? "y" : "n");
  if (puts_over_tcp_) config_.prefer("UCX_RNDV_SCHEME", "put_zcopy");
  // Whichever bridges are listed do lead outward.
  config_.prefer("UCX_TCP_BRIDGE_ENABLE", "y");
  // An address that drops packets is given up within a minute, and not after several.
  config_.prefer("UCX_TCP_SYN_CNT", "4");
  // UCX 1.13 writes that count over this limit, and then reads the limit only if it is given.
  config_.prefer("UCX_TCP_TX_MAX_BUFS", "-1");
}

// sysv needs no room in /dev/shm.
void Tuning::prefer_memory(const Reach& reach) {
  if (!reach.shared_memory || !is_fifo_sound(ucx.ucp_get_version_string(), own_architecture()))
    return;
  const std::string& folder = reach.intranode.folder;
  memory_ = folder.empty() && system_v_memory_works() ? "sysv" : "posix";
  // Out of shared memory, UCX 1.22 would fall back on private memory, and crash.
  config_.prefer("UCX_SYSV_ALLOC", "md");
  config_.prefer("UCX_POSIX_ALLOC", "md");
  if (!folder.empty()) config_.share_memory_through(folder);
}

// Single-copy transports (cma, knem) are left out: with two copies both cores work at once, which
// is two to three times as fast, and needs no right to ptrace. They stay if there is RDMA hardware,
// since UCX would otherwise send the long messages that have no channel through the adapter.
void Tuning::prefer_transports(const Reach& reach) {
  // A container may have no network at all, and UCX would warn of that.
  const bool helps_containers = reach.intranode.needs_tcp && !own_ip_addresses().empty();
  const bool needs_tcp = reach.other_hosts || memory_.empty() || helps_containers;
  if (has_rdma_ && reach.other_hosts) {
    transports_ = memory_.empty() ? "^sm" : memory_ == "sysv" ? "^posix" : "^sysv";
    if (reach.tolerates_deaths && !memory_.empty()) transports_ += ",cma,knem,xpmem";
  } else {
    transports_ = text("self", memory_.empty() ? "" : ",", memory_, needs_tcp ? ",tcp" : "");
    if (moves_gpu_memory()) transports_ += "," + gpu_transports_;
  }
  config_.prefer("UCX_TLS", transports_);
  transports_ = config_.chosen("UCX_TLS").value_or(transports_);
  may_use_tcp_ = needs_tcp || config_.chosen("UCX_TLS");
  // With one transport there is nothing to gain by starting it only at its first message.
  if (!reach.other_hosts && !helps_containers) config_.prefer("UCX_ADAPTIVE_PROGRESS", "n");
}

void Tuning::prefer_sizes() {
  config_.prefer("UCX_MM_FIFO_ELEM_SIZE", text(fifo_slot_bytes));
  config_.prefer("UCX_MM_SEG_SIZE", text(segment_bytes + room_for_headers));
  config_.prefer("UCX_MM_FIFO_SIZE", text(fifo_slots));
  config_.prefer("UCX_MM_FIFO_RELEASE_FACTOR", "0.25");
  // Each growth of a sysv pool takes one of the host's 4,096 segments, so it must be a large one.
  config_.prefer("UCX_MM_RX_BUFS_GROW", "512");
  config_.prefer("UCX_TCP_TX_SEG_SIZE", "256k");
  config_.prefer("UCX_TCP_RX_SEG_SIZE", "256k");
  if (config_.has_chosen_any("SEG_SIZE")) piece_bytes_ = 32;
}

}  // namespace tagline
