// The UCX settings that Tagline chooses where the user has not.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/transport/locality.hpp"
#include "runtime/transport/ucx/config.hpp"

namespace tagline {

// Before 1.16, UCX's ring lacks a fence that only x86-64 can do without.
bool is_fifo_sound(const char* ucx_version, std::string_view architecture);

struct Reach {
  bool shared_memory;  // Ranks of one host may share memory.
  bool other_hosts;
  Intranode intranode;
  bool tolerates_deaths = false;
  bool wants_gpu_transports = false;
};

// It loads UCX, which then has Tagline's defaults for as long as this exists.
class Tuning {
 public:
  explicit Tuning(const Reach& reach);

  UcxConfig& config() { return config_; }
  const UcxConfig& config() const { return config_; }
  // The value of UCX_TLS.
  const std::string& transports() const { return transports_; }
  // Whether messages within a host are sure to be copied through segments, and in order.
  bool copies_within_host() const { return copies_within_host_; }
  // Whether no message under rendezvous_bytes waits for its receive.
  bool is_surely_eager() const { return copies_within_host_ && !has_rdma_; }
  // Whether UCX has an adapter for other hosts.
  bool has_rdma() const { return has_rdma_; }
  // Whether UCX has the transports for the program's GPU.
  bool moves_gpu_memory() const { return !gpu_transports_.empty(); }
  // Whether UCX's shared memory comes from /dev/shm.
  bool uses_posix_memory() const { return memory_ == "posix"; }
  bool may_use_tcp() const { return may_use_tcp_; }
  // Whether UCX would move any rendezvous of plain bytes by a put over TCP.
  bool puts_over_tcp() const { return puts_over_tcp_; }
  // Whether all that other processes send arrives in shared memory.
  bool is_shared_memory_only() const {
    return copies_within_host_ && !may_use_tcp_ && !moves_gpu_memory();
  }
  // Data of this length fits a segment of any transport.
  std::int64_t piece_bytes() const { return piece_bytes_; }

 private:
  void find_gpu_transports(const std::string& vendor);
  void prefer_memory(const Reach& reach);
  void prefer_transports(const Reach& reach);
  void prefer_network(const Reach& reach);
  void prefer_sizes();

  bool has_rdma_port_;
  UcxConfig config_;
  std::string memory_;  // The transport within a host. Empty if TCP has to do.
  std::string transports_;
  std::string gpu_transports_;
  bool has_rdma_ = false;
  bool copies_within_host_ = false;
  bool may_use_tcp_ = false;
  bool puts_over_tcp_ = false;
  std::int64_t piece_bytes_ = 2048;
};

}  // namespace tagline
