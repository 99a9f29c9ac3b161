#include "runtime/process/connect.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/base/log.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/construct/entry_exchange.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/construct/intercomm.hpp"
#include "runtime/process/connections.hpp"
#include "runtime/transport/directory.hpp"

namespace tagline::process {
namespace {

constexpr std::size_t token_digits = 16;
constexpr const char* lack_of_network =
    "the two groups do not all share a host's memory, and one of their jobs uses no network; "
    "start both with TAGLINE_NETWORK=on";

// What a root sends of its group: a random token, its own rank, and the members.
std::string handshake_of(const Comm& comm) {
  const int rank = comm.rank();
  return text(random_digits(token_digits), bytes_of(rank),
              encode_group(comm.services(), comm.group(), nullptr));
}

RemoteGroup read_handshake(const Comm& comm, std::string_view ours, std::string_view theirs) {
  const std::string_view tokens[] = {ours.substr(0, token_digits), theirs.substr(0, token_digits)};
  theirs.remove_prefix(tokens[1].size());
  const int root = take<int>(theirs);
  const Ref<const Group> group = comm.group().derive(decode_group(comm.services(), theirs));
  if (root < 0 || root >= group->size()) fail(ErrorClass::intern, "the other group has no root");
  return {group, group->process(root),
          text("connect ", std::min(tokens[0], tokens[1]), std::max(tokens[0], tokens[1]))};
}

// Both roots come to the same answer, before UCX would fail in one rank or another.
bool can_all_talk(const Comm& comm, const Group& other) {
  const Directory& directory = comm.transport().directory();
  const int own_host = directory.host_of(comm.services().self);
  bool share_host = true;
  bool have_network = true;
  for (const Group* group : {&comm.group(), &other}) {
    for (const ProcessId member : group->members()) {
      share_host = share_host && directory.host_of(member) == own_host;
      have_network = have_network && directory.has_network(member);
    }
  }
  return share_host || have_network;
}

Nanoseconds after_seconds(double seconds) {
  constexpr double longest = 1e9;
  return seconds > longest ? never : monotonic_now() + static_cast<Nanoseconds>(seconds * second);
}

std::optional<Nanoseconds> deadline_in(const Info* hints) {
  const auto digits = hints ? hints->find("timeout") : std::nullopt;
  if (!digits) return std::nullopt;
  double seconds = -1;
  const char* end = digits->data() + digits->size();
  const bool is_number = std::from_chars(digits->data(), end, seconds).ptr == end && seconds >= 0;
  if (!is_number) fail(ErrorClass::info_value, "the timeout '", *digits, "' is not in seconds");
  return after_seconds(seconds);
}

Ref<Port> own_port(Services& services, std::string_view name) {
  const auto& ports = Connections::of(services).ports;
  const auto found = ports.find(PortName::parse(name).socket);
  if (found == ports.end()) fail(ErrorClass::port, "this process has no open port '", name, "'");
  return found->second;
}

}  // namespace

std::string open_port(Services& services) {
  const auto port = make<Port>(services.progress);
  Connections::of(services).ports[port->name().socket] = port;
  return port->name().format();
}

void close_port(Services& services, std::string_view name) {
  const Ref<Port> port = own_port(services, name);
  port->close();
  Connections::of(services).ports.erase(port->name().socket);
}

// The server speaks first. So a client that has answered can no longer give up, and one that gave
// up while it was queued is passed over.
std::optional<RemoteGroup> accept_client(const Comm& comm, Port& port, Nanoseconds deadline) {
  while (const Descriptor client = port.next_client(deadline)) {
    const Stream stream(comm.progress(), client.get());
    const std::string ours = handshake_of(comm);
    if (!stream.write_frame(ours)) continue;
    if (const auto theirs = stream.read_frame(never)) return read_handshake(comm, ours, *theirs);
  }
  return std::nullopt;
}

RemoteGroup connect_to_server(const Comm& comm, const PortName& port, Nanoseconds deadline) {
  const std::string ours = handshake_of(comm);
  const Descriptor socket = open_connection(comm.progress(), port, deadline);
  const Stream stream(comm.progress(), socket.get());
  const auto theirs = stream.read_frame(deadline);
  if (theirs && stream.write_frame(ours)) return read_handshake(comm, ours, *theirs);
  fail(ErrorClass::port, "the port on ", port.host,
       monotonic_now() < deadline
           ? " was closed, or refused the connection"
           : " did not accept in time; the info key \"timeout\" sets how many seconds to wait");
}

Ref<Comm> make_intercomm(Comm& comm, int root, FunctionRef<RemoteGroup()> find_other) {
  const TcpFilter::Expecting remote_hosts(comm.transport().worker.tcp_filter());
  Ref<Comm> inter = construct::join_groups(comm, root, [&] {
    const RemoteGroup other = find_other();
    if (!can_all_talk(comm, *other.group)) fail(ErrorClass::port, lack_of_network);
    return construct::bridge_to(comm, other.root, other.key);
  });
  Connections::of(comm.services()).review();
  return inter;
}

Ref<Comm> accept(Comm& comm, int root, FunctionRef<PortArguments()> read_arguments) {
  return make_intercomm(comm, root, [&] {
    const auto [name, hints] = read_arguments();
    const Ref<Port> port = own_port(comm.services(), name);
    auto client = accept_client(comm, *port, deadline_in(hints).value_or(never));
    if (!client) fail(ErrorClass::port, "no client connected before the timeout");
    return *std::move(client);
  });
}

Ref<Comm> connect(Comm& comm, int root, FunctionRef<PortArguments()> read_arguments) {
  return make_intercomm(comm, root, [&] {
    const auto [name, hints] = read_arguments();
    const auto usual = comm.services().settings.number(Setting::connect_seconds);
    return connect_to_server(
        comm, PortName::parse(name),
        deadline_in(hints).value_or(after_seconds(static_cast<double>(usual))));
  });
}

Ref<Comm> join(Services& services, int socket) {
  if (socket_option(socket, SO_TYPE) != SOCK_STREAM) {
    fail(ErrorClass::arg, "the descriptor ", socket, " is not a stream socket");
  }
  const Ref<Comm> self =
      construct::from_group(services, *make<Group>(services.self, 1, services.self), "join");
  const TcpFilter::Expecting remote_hosts(self->transport().worker.tcp_filter());
  const Stream stream(services.progress, socket);
  const std::string ours = handshake_of(*self);
  const auto theirs = stream.write_frame(ours) ? stream.read_frame(never) : std::nullopt;
  if (!theirs) fail(ErrorClass::other, "the socket's other end did not call MPI_Comm_join");
  RemoteGroup other = read_handshake(*self, ours, *theirs);
  if (can_all_talk(*self, *other.group)) return make_intercomm(*self, 0, [&] { return other; });
  // With the socket back in its first state, this is no error (MPI 5.0, 11.10.5).
  log_line(text("MPI_Comm_join: ", lack_of_network));
  return nullptr;
}

}  // namespace tagline::process
