// The text that MPI_Open_port gives: tagline/HOST/SOCKET/SECRET, and then /ADDRESS:PORT for each
// network interface at which it listens. Shells and PMI pass it on unchanged.
#pragma once

#include <netinet/in.h>

#include <string>
#include <string_view>
#include <vector>

namespace tagline::process {

struct PortName {
  // With its terminator, it fits MPI_MAX_PORT_NAME of every ABI.
  static constexpr std::size_t longest = 255;
  static constexpr std::size_t socket_digits = 16;
  static constexpr std::size_t secret_digits = 32;
  static constexpr std::size_t most_addresses = 4;

  // Throws MPI_ERR_PORT.
  static PortName parse(std::string_view name);
  std::string format() const;

  std::string host;
  std::string socket;  // Names a Unix socket, and is visible to every user of the host.
  std::string secret;  // A client has to show it.
  std::vector<sockaddr_in> addresses;
};

// This host's name, as it stands in a port's.
std::string host_label();

}  // namespace tagline::process
