// The process's one UCX context and worker, set up as Tagline wants them.
#pragma once

#include <memory>

#include "runtime/transport/ucx/fifo.hpp"
#include "runtime/transport/ucx/tcp_filter.hpp"
#include "runtime/transport/ucx/tuning.hpp"

struct ucp_context;
struct ucp_worker;

namespace tagline {

class Settings;

class Worker {
 public:
  Worker(const Job& job, const Settings& settings, Intranode intranode);
  ~Worker() { close(); }
  // UCX may call back for what is unfinished.
  void close() noexcept;

  ucp_worker* handle() const { return worker_; }
  ucp_context* context() const { return context_; }
  // Whether windows may use RemoteMemory.
  bool offers_rdma() const { return offers_rdma_; }
  // Turns readable at the next event, once the worker is armed.
  int descriptor() const { return descriptor_; }
  const AdoptedFifo& fifo() const { return fifo_; }
  // The UCX datatype whose "buffer" is a Stream.
  std::uint64_t stream_type() const { return stream_type_; }
  // For a rendezvous within the host: a datatype that keeps it from TCP, or zero if none is needed.
  std::uint64_t local_byte_type() const { return local_byte_type_; }
  // UCX's, followed by this process's Locality.
  const std::string& address() const { return address_; }
  // UCX's version, path and transports.
  std::string description() const;

  const Tuning& tuning() const { return tuning_; }
  // What the user or the site has set one of UCX's variables to.
  std::optional<std::string> ucx_setting(const std::string& name) const {
    return tuning_.config().chosen(name);
  }
  bool reaches_other_hosts() const { return reaches_other_hosts_; }
  // Null without TCP.
  TcpFilter* tcp_filter() const { return tcp_filter_.get(); }

  Intranode intranode;

 private:
  void open(const Job& job);

  bool reaches_other_hosts_;
  bool tolerates_deaths_;
  Tuning tuning_;
  bool offers_rdma_;
  std::unique_ptr<TcpFilter> tcp_filter_;
  ucp_context* context_ = nullptr;
  ucp_worker* worker_ = nullptr;
  AdoptedFifo fifo_;
  std::uint64_t stream_type_ = 0;
  std::uint64_t local_byte_type_ = 0;
  int descriptor_ = -1;
  std::string address_;
};

}  // namespace tagline
