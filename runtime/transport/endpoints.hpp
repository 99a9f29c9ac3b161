// The connections to other processes. Each is made at its first use, which may block to look up the
// peer's address.
#pragma once

#include <map>
#include <optional>

#include "runtime/transport/active_message.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/casualties.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/transport/peer.hpp"
#include "runtime/transport/ucx/worker.hpp"

namespace tagline {

class Endpoints {
 public:
  Endpoints(Bootstrap& bootstrap, const Settings& settings, Worker& worker, Activity& activity);

  Peers& peers() { return peers_; }
  Directory& directory() { return directory_; }
  Casualties& casualties() { return casualties_; }

  bool is_connected(ProcessId process) const { return peers_[process].endpoint != nullptr; }
  Peer& connect(ProcessId process) {
    if (!is_connected(process)) create(process);
    return peers_[process];
  }
  // Where deaths are tolerated it gives false, and does not throw, for a process that is dead or a
  // suspect.
  bool try_connect(ProcessId process) {
    return usually(is_connected(process)) || try_create(process);
  }

  ReturnPath path_to(ProcessId process) { return {connect(process).endpoint}; }
  // Lets the job's hosts connect. It waits for the fence after which their addresses are known.
  void admit_own_hosts();

  // For the search for deadlocks, whose peers may exit at any time. Until the program needs the
  // endpoint too, it counts as unconnected, and may break without ending the job.
  std::optional<ReturnPath> try_path_to(ProcessId process);
  // Looks it up now, so that try_path_to() will not have to ask the launcher.
  void keep_address(ProcessId rank);

  // It counts as unconnected from now on. UCX keeps the endpoint.
  void bury(Loss death);

  // Nothing more may arrive from the host of this process.
  void cut_off_host_of(ProcessId process);

  // The rest is for the processes of other jobs, which come and go.

  ProcessId admit(ProcessAddress address);
  // What a local peer's own connection takes here can be given back only along with an endpoint.
  void connect_if_local(ProcessId remote);
  // For one that has exited, and whose messages have all been taken in. False if a send to it is
  // still on its way.
  bool destroy(ProcessId remote);
  // A return path to another job is void once this has changed.
  std::uint64_t destroyed() const { return destroyed_; }

 private:
  struct Spare {
    std::string address;
    ucp_ep* endpoint = nullptr;
  };

  void create(ProcessId process);
  bool try_create(ProcessId process);
  void broke(ProcessId process) noexcept;
  std::string address_of(ProcessId process) const;
  // Gives UCX's status.
  int open(ProcessId process, const std::string& address, ucp_ep*& endpoint);
  bool shares_memory_with(ProcessId process, const std::string& address) const;

  Peers peers_;
  Bootstrap& bootstrap_;
  const Settings& settings_;
  Worker& worker_;
  Activity& activity_;
  Directory directory_;
  Casualties casualties_;
  std::vector<Peer> buried_;           // UCX may still use their datatypes.
  std::map<ProcessId, Spare> spares_;  // Of ranks that only the search for deadlocks has needed.
  bool has_admitted_own_hosts_ = false;
  std::uint64_t destroyed_ = 0;
};

}  // namespace tagline
