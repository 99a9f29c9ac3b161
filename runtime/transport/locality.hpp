// The ranks of one host may each have a container of their own, and then share less than a host's
// processes usually do. Each says at the end of its address which namespaces and files it has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/transport/interfaces.hpp"

namespace tagline {

class Bootstrap;
struct Job;

struct Locality {
  static Locality own(const Job& job);
  // These two read what write() has put at the end of an address.
  static Locality of(std::string_view address);
  static std::vector<IpAddress> sources_of(std::string_view address);
  // `sources` are the addresses from which the process may connect.
  std::string write(const std::vector<IpAddress>& sources) const;

  // Namespaces. Each is zero if it is unknown.
  std::uint64_t ipc;
  std::uint64_t network;
  std::uint64_t processes;
  std::int64_t process;
  // Of the file system that would hold the job's folder of shared memory. Zero if there is none.
  std::uint64_t folder_device;
  std::uint64_t folder_room;
};

// How the ranks of this host reach each other.
struct Intranode {
  // All that a process can know before the others have started.
  static Intranode guess(const Job& job);
  // From the addresses of them all.
  static Intranode survey(Bootstrap& bootstrap);

  // Not empty if they share memory through files in this folder, for lack of one IPC namespace.
  std::string folder;
  // Some of them can share none.
  bool needs_tcp = false;
  // Some have no loopback interface in common, and UCX cannot wake one of those that sleeps.
  bool has_networks_apart = false;
};

}  // namespace tagline
