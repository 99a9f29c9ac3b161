#include "runtime/transport/locality.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/base/words.hpp"
#include "runtime/bootstrap/bootstrap.hpp"

namespace tagline {
namespace {

// UCX's ring and segments, and the channels.
constexpr std::uint64_t room_for_rank = 20 << 20;

template <class T>
T take_last(std::string_view& bytes) {
  std::string_view last = bytes.substr(bytes.size() - std::min(bytes.size(), sizeof(T)));
  bytes.remove_suffix(last.size());
  return take<T>(last);
}

int neighbours_of(const Job& job) {
  return job.placement.ranks_on_host(job.placement.host_of(job.rank));
}

// Only a contained rank makes the folder. If there is one, the job will look into it.
bool can_use_folder(const Job& job) {
  if (job.memory_folder.empty()) return false;
  if (!job.has_own_ipc) return true;
  mkdir(job.memory_folder.c_str(), 0700);
  return access(job.memory_folder.c_str(), W_OK | X_OK) == 0;
}

}  // namespace

Locality Locality::own(const Job& job) {
  Locality own{namespace_of("ipc"), namespace_of("net"), namespace_of("pid"), getpid()};
  const std::string parent = fs::path(job.memory_folder).parent_path();
  struct stat file{};
  struct statvfs system{};
  if (can_use_folder(job) && stat(parent.c_str(), &file) == 0 &&
      statvfs(parent.c_str(), &system) == 0) {
    own.folder_device = file.st_dev;
    own.folder_room = system.f_bavail * system.f_frsize;
  }
  return own;
}

std::string Locality::write(const std::vector<IpAddress>& sources) const {
  std::string bytes;
  for (const IpAddress& source : sources) bytes += bytes_of(source);
  return text(bytes, bytes_of(static_cast<std::uint32_t>(sources.size())), bytes_of(*this));
}

Locality Locality::of(std::string_view address) { return take_last<Locality>(address); }

std::vector<IpAddress> Locality::sources_of(std::string_view address) {
  take_last<Locality>(address);
  std::vector<IpAddress> sources;
  for (auto left = take_last<std::uint32_t>(address); left > 0; --left) {
    sources.push_back(take_last<IpAddress>(address));
  }
  return sources;
}

Intranode Intranode::guess(const Job& job) {
  if (neighbours_of(job) == 1) return {};
  return {.needs_tcp = job.has_own_ipc, .has_networks_apart = job.has_own_network};
}

Intranode Intranode::survey(Bootstrap& bootstrap) {
  const Job& job = bootstrap.job();
  const Locality own = Locality::of(bootstrap.address_of(job.rank));
  Intranode found;
  bool share_ipc = true;
  bool share_folder = own.folder_device != 0;
  for (int rank = 0; rank < job.size; ++rank) {
    if (job.placement.host_of(rank) != job.placement.host_of(job.rank)) continue;
    const Locality other = Locality::of(bootstrap.address_of(rank));
    share_ipc &= other.ipc == own.ipc;
    share_folder &=
        other.folder_device == own.folder_device &&
        other.folder_room / room_for_rank >= static_cast<std::uint64_t>(neighbours_of(job));
    found.has_networks_apart |= other.network != own.network;
  }
  if (!share_ipc && share_folder) found.folder = job.memory_folder;
  found.needs_tcp = !share_ipc && !share_folder;
  return found;
}

}  // namespace tagline
