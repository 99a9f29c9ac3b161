#include "runtime/process/port.hpp"

#include <ifaddrs.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>

#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/progress/progress.hpp"
#include "runtime/transport/interfaces.hpp"

namespace tagline::process {
namespace {

// For one network address to answer.
constexpr Nanoseconds connect_timeout = 10 * second;
// Beyond this many silent clients, the oldest is turned away.
constexpr std::size_t most_pending = 64;

int checked(int result, const char* action) {
  if (result < 0) fail(ErrorClass::port, "cannot ", action, ": ", system_reason(errno));
  return result;
}

Descriptor open_socket(int family) {
  return Descriptor(
      checked(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "create a socket"));
}

// Of a TCP socket's other end nothing is known.
bool leads_to_other_user(const Descriptor& socket) {
  if (socket_option(socket.get(), SO_DOMAIN) == AF_INET) return false;
  const auto peer = socket_option<ucred>(socket.get(), SO_PEERCRED);
  return !peer || peer->uid != geteuid();
}

std::vector<sockaddr_in> addresses_of(const Words& interfaces) {
  ifaddrs* all = nullptr;
  checked(getifaddrs(&all), "list the network interfaces");
  std::vector<sockaddr_in> addresses;
  for (const ifaddrs* entry = all; entry; entry = entry->ifa_next) {
    if (entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET &&
        contains(interfaces, entry->ifa_name) && addresses.size() < PortName::most_addresses) {
      addresses.push_back(*reinterpret_cast<const sockaddr_in*>(entry->ifa_addr));
    }
  }
  freeifaddrs(all);
  return addresses;
}

// The user's choice for UCX holds here too, unless it names only RDMA adapters.
std::vector<sockaddr_in> own_addresses(const Transport& transport) {
  const std::vector<sockaddr_in> addresses =
      addresses_of(split(transport.worker.ucx_setting("UCX_NET_DEVICES").value_or(""), ','));
  return addresses.empty() ? addresses_of(outward_interfaces()) : addresses;
}

// Gives an errno value.
int connect_to(Progress& progress, const Descriptor& socket, const sockaddr* address,
               socklen_t length, Nanoseconds deadline) {
  if (connect(socket.get(), address, length) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  if (!await_events(progress, socket.get(), POLLOUT, deadline)) return ETIMEDOUT;
  return socket_option(socket.get(), SO_ERROR).value_or(0);
}

[[noreturn]] void explain_failure(const PortName& name, bool has_network, int error) {
  if (name.host != host_label() && (name.addresses.empty() || !has_network)) {
    fail(ErrorClass::port, "the port is on the host ", name.host, ", and ",
         has_network ? "its" : "this", " job uses no network; start both with TAGLINE_NETWORK=on");
  }
  if (error == ECONNREFUSED) fail(ErrorClass::port, "the port on ", name.host, " is not open");
  fail(ErrorClass::port, "cannot reach the port on ", name.host, ": ", system_reason(error));
}

}  // namespace

Port::Port(Progress& progress)
    : progress_(progress),
      name_{host_label(), random_digits(PortName::socket_digits),
            random_digits(PortName::secret_digits)},
      events_(checked(epoll_create1(EPOLL_CLOEXEC), "open a port")) {
  const UnixAddress local(name_.socket);
  listen_on(local.get(), local.length);
  if (!progress.transport().worker.reaches_other_hosts()) return;
  name_.addresses = own_addresses(progress.transport());
  for (sockaddr_in& address : name_.addresses) {
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    listen_on(general, length);
    checked(getsockname(listeners_.back().get(), general, &length), "open a port");
  }
}

void Port::listen_on(const sockaddr* address, socklen_t length) {
  const int listener = listeners_.emplace_back(open_socket(address->sa_family)).get();
  checked(bind(listener, address, length), "open a port");
  checked(listen(listener, SOMAXCONN), "open a port");
  watch(listeners_.back());
}

void Port::watch(const Descriptor& socket) {
  epoll_event interest{.events = EPOLLIN};
  checked(epoll_ctl(events_.get(), EPOLL_CTL_ADD, socket.get(), &interest), "watch a port");
}

// Shutting a listener down also wakes a thread that waits at it, and holds for forked children.
void Port::close() {
  if (std::exchange(is_closed_, true)) return;
  pending_.clear();
  for (const Descriptor& listener : listeners_) {
    shutdown(listener.get(), SHUT_RDWR);
    while (Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC))) {
    }
  }
}

void Port::accept_pending() {
  for (const Descriptor& listener : listeners_) {
    const int number = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
    if (number < 0 && (errno == EAGAIN || errno == ECONNABORTED)) continue;
    Descriptor socket(checked(number, "accept a connection"));
    if (leads_to_other_user(socket)) continue;
    if (pending_.size() == most_pending) remove_pending(pending_.begin());
    watch(socket);
    pending_.push_back({std::move(socket)});
  }
}

// A forked child's copy of the socket would keep it watched.
Descriptor Port::remove_pending(std::vector<PendingClient>::iterator client) {
  Descriptor socket = std::move(client->socket);
  epoll_ctl(events_.get(), EPOLL_CTL_DEL, socket.get(), nullptr);
  pending_.erase(client);
  return socket;
}

// It waits for none of them, so that one who stays silent holds up nobody.
Descriptor Port::read_secrets() {
  for (auto client = pending_.begin(); client != pending_.end(); ++client) {
    char piece[PortName::secret_digits];
    const ssize_t count =
        recv(client->socket.get(), piece, sizeof piece - client->shown.size(), MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN) continue;
    if (count > 0 && client->shown.append(piece, count).size() < sizeof piece) continue;
    const bool has_secret = client->shown == name_.secret;
    Descriptor socket = remove_pending(client);
    return has_secret ? std::move(socket) : Descriptor();
  }
  return {};
}

Descriptor Port::next_client(Nanoseconds deadline) {
  while (await_events(progress_, events_.get(), POLLIN, deadline)) {
    if (is_closed_) fail(ErrorClass::port, "the port was closed");
    accept_pending();
    if (Descriptor client = read_secrets()) return client;
  }
  return {};
}

Descriptor open_connection(Progress& progress, const PortName& name, Nanoseconds deadline) {
  const bool has_network = progress.transport().worker.reaches_other_hosts();
  const UnixAddress local(name.socket);
  Descriptor socket = open_socket(AF_UNIX);
  int error = connect_to(progress, socket, local.get(), local.length, deadline);
  if (error == 0 && leads_to_other_user(socket)) {
    fail(ErrorClass::port, "the port belongs to another user");
  }
  for (const sockaddr_in& address : name.addresses) {
    if (error == 0 || !has_network) break;
    socket = open_socket(AF_INET);
    error = connect_to(progress, socket, reinterpret_cast<const sockaddr*>(&address),
                       sizeof address, std::min(deadline, monotonic_now() + connect_timeout));
  }
  if (error == 0 && !Stream(progress, socket.get()).write(name.secret)) error = ECONNREFUSED;
  if (error != 0) explain_failure(name, has_network, error);
  return socket;
}

}  // namespace tagline::process
