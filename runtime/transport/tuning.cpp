#include "runtime/transport/tuning.hpp"

#include <dirent.h>
#include <sys/shm.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "runtime/base/text.hpp"
#include "runtime/transport/interfaces.hpp"

namespace tagline {
namespace {

// That the host has run out for the moment is no reason: all its ranks must choose alike.
bool system_v_memory_works() {
  const int segment = shmget(IPC_PRIVATE, 32 << 20, IPC_CREAT | SHM_NORESERVE | 0600);
  if (segment >= 0) shmctl(segment, IPC_RMID, nullptr);
  return segment >= 0 || errno == ENOSPC;
}

bool has_rdma_hardware() {
  DIR* devices = opendir("/sys/class/infiniband");
  if (!devices) return false;
  bool found = false;
  while (const dirent* entry = readdir(devices)) found = found || entry->d_name[0] != '.';
  closedir(devices);
  return found;
}

}  // namespace

Tuning::Tuning(Reach reach) {
  // The program's signals stay its own.
  prefer("UCX_HANDLE_ERRORS", "none");
  prefer("UCX_DEBUG_SIGNO", "0");
  // Not every version knows every variable below.
  prefer("UCX_WARN_UNUSED_ENV_VARS", "n");
  prefer("UCX_VFS_ENABLE", "n");
  const bool system_v = reach.shared_memory && system_v_memory_works();
  uses_posix_memory_ = reach.shared_memory && !system_v;
  prefer_transports(reach, system_v);
  prefer_sizes();

  const bool may_use_rdma = (reach.other_hosts || std::getenv("UCX_TLS")) && has_rdma_hardware();
  if (may_use_rdma) return;
  copies_within_host_ = system_v && !std::getenv("UCX_TLS") && !std::getenv("UCX_MODULES") &&
                        !std::getenv("UCX_RNDV_THRESH");
  // Only a registration cache needs libc's mapping functions patched.
  prefer("UCX_MEM_EVENTS", "no");
  prefer("UCX_RCACHE_ENABLE", "n");
  prefer("UCX_MEMTYPE_CACHE", "n");
  prefer("UCX_RNDV_THRESH", text(rendezvous_bytes));
  // UCX 1.22 would send even one byte by TCP's "zero copy", which takes a tenth longer.
  prefer("UCX_ZCOPY_THRESH", "16k");
  if (!std::getenv("UCX_TLS")) prefer("UCX_MODULES", "none");
  if (reach.other_hosts) prefer_network();
}

void Tuning::prefer_network() {
  if (!std::getenv("UCX_NET_DEVICES")) prefer("UCX_NET_DEVICES", join(outward_interfaces(), ','));
  // With TCP's emulated put, UCX 1.13 sends long messages through it even within a host. Between
  // hosts they are no slower without it.
  prefer("UCX_TCP_PUT_ENABLE", "n");
  // Whichever bridges are listed do lead outward.
  prefer("UCX_TCP_BRIDGE_ENABLE", "y");
  // An address that drops packets is given up within a minute, and not after several.
  prefer("UCX_TCP_SYN_CNT", "4");
  // UCX 1.13 writes that count over this limit, and then reads the limit only if it is given.
  prefer("UCX_TCP_TX_MAX_BUFS", "-1");
}

// Single-copy transports (cma, knem) are left out: with two copies both cores work at once, which
// is two to three times as fast, and needs no right to ptrace. sysv needs no room in /dev/shm.
// Across hosts they are left out by not loading their modules, unless there is RDMA hardware: UCX
// would then send long messages within a host through the adapter.
void Tuning::prefer_transports(Reach reach, bool system_v) {
  if (!reach.shared_memory) {
    transports_ = "^sm";
  } else if (reach.other_hosts) {
    transports_ = system_v ? "^posix" : "^sysv";
  } else {
    transports_ = system_v ? "self,sysv" : "self,posix";
  }
  prefer("UCX_TLS", transports_);
  if (const char* chosen = std::getenv("UCX_TLS")) transports_ = chosen;
  if (reach.other_hosts) return;
  // With one transport there is nothing to gain by starting it only at its first message.
  prefer("UCX_ADAPTIVE_PROGRESS", "n");
  if (!reach.shared_memory) prefer("UCX_NET_DEVICES", "lo");
}

void Tuning::prefer_sizes() {
  constexpr int headers = 128;
  prefer("UCX_MM_FIFO_ELEM_SIZE", text(inline_bytes + headers));
  prefer("UCX_MM_SEG_SIZE", text(segment_bytes + headers));
  // Deep enough for a burst of sends, and small enough that its segments stay in the cache.
  prefer("UCX_MM_FIFO_SIZE", "128");
  prefer("UCX_MM_FIFO_RELEASE_FACTOR", "0.25");
  // Each growth of a sysv pool takes one of the host's 4,096 segments, so it must be a large one.
  prefer("UCX_MM_RX_BUFS_GROW", "512");
  prefer("UCX_TCP_TX_SEG_SIZE", "256k");
  prefer("UCX_TCP_RX_SEG_SIZE", "256k");
}

void Tuning::prefer(const char* variable, const std::string& value) {
  if (!std::getenv(variable)) defaults_.push_back(text(variable, "=", value));
}

void Tuning::apply() {
  original_ = environ;
  for (char** entry = environ; entry && *entry; ++entry) environment_.push_back(*entry);
  for (std::string& assignment : defaults_) environment_.push_back(assignment.data());
  environment_.push_back(nullptr);
  environ = environment_.data();
}

void Tuning::restore() { environ = original_; }

}  // namespace tagline
