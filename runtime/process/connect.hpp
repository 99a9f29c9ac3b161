// How two groups that share no communicator get one. Their roots trade the groups' addresses over a
// socket, and then act as the leaders of an ordinary intercommunicator's creation.
#pragma once

#include "runtime/base/function_ref.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/process/port.hpp"

namespace tagline::process {

std::string open_port(Services& services);
void close_port(Services& services, std::string_view name);

// The arguments that count only at the root. If reading them throws, it does so at every rank.
struct PortArguments {
  std::string_view port;
  const Info* hints;
};
Ref<Comm> accept(Comm& comm, int root, FunctionRef<PortArguments()> read_arguments);
Ref<Comm> connect(Comm& comm, int root, FunctionRef<PortArguments()> read_arguments);

// Null, with a line that says why, if the two processes cannot reach each other.
Ref<Comm> join(Services& services, int socket);

// For spawning.

// What a root has learnt from the handshake.
struct RemoteGroup {
  Ref<const Group> group;
  ProcessId root;
  std::string key;  // The same at both, and for no other connection.
};

// Nothing if no client came before the deadline.
std::optional<RemoteGroup> accept_client(const Comm& comm, Port& port, Nanoseconds deadline);
RemoteGroup connect_to_server(const Comm& comm, const PortName& port, Nanoseconds deadline);

// Collective over both groups. Only the roots call `find_other`.
Ref<Comm> make_intercomm(Comm& comm, int root, FunctionRef<RemoteGroup()> find_other);

}  // namespace tagline::process
