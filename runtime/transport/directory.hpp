// Who each ProcessId is. The ranks of this job come first, and the launcher knows their addresses.
// Processes of other jobs follow, in the order in which their addresses arrive.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/process_id.hpp"
#include "runtime/bootstrap/placement.hpp"

namespace tagline {

class Bootstrap;
struct Job;

// The same in every process.
struct ProcessName {
  std::strong_ordering operator<=>(const ProcessName&) const = default;

  std::uint64_t job;
  std::int64_t rank;
};

// Of a job or a host. It is the same in every process.
inline std::uint64_t id_of_name(const std::string& name) { return std::hash<std::string>()(name); }

// All that it takes to reach a process of another job.
struct ProcessAddress {
  ProcessName name;
  std::uint64_t host;  // Equal for processes that can share memory.
  bool has_network;
  std::string worker;  // The address of its worker.
};

class Directory {
 public:
  Directory(Bootstrap& bootstrap, bool shares_memory, bool has_network);

  const Job& job() const;
  int size() const { return job_size_ + static_cast<int>(remotes_.size()); }
  int job_size() const { return job_size_; }
  bool is_of_this_job(ProcessId process) const { return process < job_size_; }
  ProcessName name_of(ProcessId process) const;

  // Nothing for a process of which this one has not heard.
  std::optional<ProcessId> find(ProcessName name) const;
  // All processes agree on which of these numbers are equal.
  int host_of(ProcessId process) const;
  // Nothing unless the process is of this job, and that fills one host after another.
  std::optional<BlockOfHosts> block_of(ProcessId process) const;
  // Whether it is on this process's host.
  bool is_local(ProcessId process) const;
  bool has_network(ProcessId process) const;
  std::string address_of(ProcessId process) const;
  // For messages: "rank 3", perhaps with its host, or "rank 3 of another job".
  std::string describe(ProcessId process) const;

  // The network has lost the process. One of another job has the right to go at any time.
  void connection_broke(ProcessId process, std::string_view detail) noexcept;
  // True only for a process of another job, which was on this host or whose connection broke.
  bool is_known_to_have_exited(ProcessId process) const;

  ProcessAddress full_address_of(ProcessId process);
  // A process that is known already keeps its id.
  ProcessId admit(ProcessAddress address);

 private:
  struct RemoteProcess {
    ProcessAddress address;
    int host;
    bool is_lost = false;
  };

  const RemoteProcess& remote(ProcessId process) const { return remotes_[process - job_size_]; }
  void name_own_hosts();

  Bootstrap& bootstrap_;
  int job_size_;
  std::uint64_t job_;
  bool shares_memory_;
  bool has_network_;
  std::vector<RemoteProcess> remotes_;
  std::map<std::string, ProcessId> by_address_;
  std::map<ProcessName, ProcessId> by_name_;  // The latest that has had each.
  // Both are empty until a ProcessAddress is needed. Hosts with none of this job's ranks count down
  // from -1.
  std::map<int, std::uint64_t> own_hosts_;
  std::map<std::uint64_t, int> host_numbers_;
};

}  // namespace tagline
