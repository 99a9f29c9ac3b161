#include "runtime/transport/directory.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/locality.hpp"

namespace tagline {

Directory::Directory(Bootstrap& bootstrap, bool shares_memory, bool has_network)
    : bootstrap_(bootstrap),
      job_size_(bootstrap.job().size),
      job_(id_of_name(bootstrap.job().name)),
      shares_memory_(shares_memory),
      has_network_(has_network) {}

const Job& Directory::job() const { return bootstrap_.job(); }

ProcessName Directory::name_of(ProcessId process) const {
  return is_of_this_job(process) ? ProcessName{job_, process} : remote(process).address.name;
}

std::optional<ProcessId> Directory::find(ProcessName name) const {
  if (name.job == job_ && name.rank >= 0 && name.rank < job_size_)
    return static_cast<ProcessId>(name.rank);
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

int Directory::host_of(ProcessId process) const {
  if (!is_of_this_job(process)) return remote(process).host;
  return shares_memory_ ? bootstrap_.job().placement.host_of(process) : process;
}

std::optional<BlockOfHosts> Directory::block_of(ProcessId process) const {
  if (!is_of_this_job(process)) return std::nullopt;
  return shares_memory_ ? job().placement.block_of(process) : BlockOfHosts{0, job_size_, 1};
}

bool Directory::is_local(ProcessId process) const {
  return host_of(process) == host_of(job().rank);
}

bool Directory::has_network(ProcessId process) const {
  return is_of_this_job(process) ? has_network_ : remote(process).address.has_network;
}

std::string Directory::address_of(ProcessId process) const {
  return is_of_this_job(process) ? bootstrap_.address_of(process) : remote(process).address.worker;
}

std::string Directory::describe(ProcessId process) const {
  return is_of_this_job(process) ? bootstrap_.describe(process)
                                 : text("rank ", name_of(process).rank, " of another job");
}

void Directory::connection_broke(ProcessId process, std::string_view detail) noexcept {
  if (is_of_this_job(process)) return bootstrap_.connection_broke(process, detail);
  remotes_[process - job_size_].is_lost = true;
}

bool Directory::is_known_to_have_exited(ProcessId process) const {
  if (is_of_this_job(process)) return false;
  if (remote(process).is_lost) return true;
  if (!is_local(process)) return false;
  const Locality other = Locality::of(remote(process).address.worker);
  return other.processes != 0 && other.processes == namespace_of("pid") &&
         kill(static_cast<pid_t>(other.process), 0) != 0 && errno == ESRCH;
}

// Hosts go by their names. One that this job takes for a host of its own, although its name is
// missing or repeats, must be one to every other job too.
void Directory::name_own_hosts() {
  if (!own_hosts_.empty()) return;
  for (ProcessId rank = 0; rank < job_size_; ++rank) {
    const int number = host_of(rank);
    if (own_hosts_.contains(number)) continue;
    const std::string name = shares_memory_ ? bootstrap_.host_name_of(rank) : "";
    const bool is_telling = !name.empty() && !host_numbers_.contains(id_of_name(name));
    const std::uint64_t host = id_of_name(is_telling ? name : text(job_, " ", number));
    own_hosts_[number] = host;
    host_numbers_[host] = number;
  }
}

ProcessAddress Directory::full_address_of(ProcessId process) {
  if (!is_of_this_job(process)) return remote(process).address;
  name_own_hosts();
  return {name_of(process), own_hosts_.at(host_of(process)), has_network_, address_of(process)};
}

// A name alone would not do, because a rank may run one MPI program after another.
ProcessId Directory::admit(ProcessAddress address) {
  if (const auto rank = find(address.name); rank && is_of_this_job(*rank)) return *rank;
  if (address.worker.size() <= sizeof(Locality)) {
    fail(ErrorClass::intern, "a process of another job has no address");
  }
  name_own_hosts();
  const auto [known, is_new] = by_address_.try_emplace(address.worker, size());
  if (is_new) {
    const int unused = -1 - static_cast<int>(host_numbers_.size());
    const int host = host_numbers_.try_emplace(address.host, unused).first->second;
    by_name_[address.name] = known->second;
    remotes_.push_back({std::move(address), host});
  }
  return known->second;
}

}  // namespace tagline
