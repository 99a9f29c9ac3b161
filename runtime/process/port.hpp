// A port is a listening socket, and not a UCX address: that would not fit a port's name, and UCX
// cannot tell a process that has gone from one that is busy. It is a Unix socket with no file, and
// only in a job that uses the network a TCP socket as well. A client has to show the secret in the
// port's name, and on the Unix socket both ends must belong to the same user.
#pragma once

#include "runtime/base/descriptor.hpp"
#include "runtime/base/object.hpp"
#include "runtime/process/port_name.hpp"
#include "runtime/process/socket.hpp"

namespace tagline::process {

class Port final : public Object {
 public:
  explicit Port(Progress& progress);
  ~Port() override { close(); }

  const PortName& name() const { return name_; }
  // The next client that has shown the secret, or none at the deadline. Throws if it is closed.
  Descriptor next_client(Nanoseconds deadline);
  // Turns the waiting clients away.
  void close();

 private:
  // One that has yet to show all of the secret.
  struct PendingClient {
    Descriptor socket;
    std::string shown;
  };

  void watch(const Descriptor& socket);
  void listen_on(const sockaddr* address, socklen_t length);
  void accept_pending();
  Descriptor remove_pending(std::vector<PendingClient>::iterator client);
  Descriptor read_secrets();

  Progress& progress_;
  PortName name_;
  Descriptor events_;  // Readable when any listener or pending client is.
  std::vector<Descriptor> listeners_;
  std::vector<PendingClient> pending_;
  bool is_closed_ = false;
};

// Connects to the port and shows the secret. Throws MPI_ERR_PORT.
Descriptor open_connection(Progress& progress, const PortName& name, Nanoseconds deadline);

}  // namespace tagline::process
