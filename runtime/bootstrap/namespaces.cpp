#include "runtime/bootstrap/namespaces.hpp"

#include <unistd.h>

#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/base/words.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline {
namespace {

// The kernel gives the host's own this number.
constexpr std::uint64_t first_ipc_namespace = 0xEFFFFFFF;

bool has_hidden_peer(int socket) {
  const auto peer = socket_option<ucred>(socket, SO_PEERCRED);
  return socket_option(socket, SO_DOMAIN) == AF_UNIX && peer && peer->pid == 0;
}

}  // namespace

void compare_namespaces_with_mpiexec(Job& job) {
  const Words launchers = split(launcher_text("TAGLINE_JOB_NAMESPACES"), ':');
  if (launchers.size() != 2) return;
  job.has_own_ipc = launchers[0] != text(namespace_of("ipc"));
  job.has_own_network = launchers[1] != text(namespace_of("net"));
}

// A container shows in an ancestor that is outside it, or that cannot be seen from within.
void compare_namespaces_with_ancestors(Job& job, int socket) {
  const std::uint64_t ipc = namespace_of("ipc");
  const std::uint64_t network = namespace_of("net");
  bool is_hidden = getppid() == 0 || has_hidden_peer(socket);
  for (int ancestor = getppid(); !is_hidden && ancestor > 1; ancestor = parent_process(ancestor)) {
    const std::uint64_t its_ipc = namespace_of("ipc", text(ancestor));
    is_hidden = its_ipc == 0;
    job.has_own_ipc |= !is_hidden && its_ipc != ipc;
    job.has_own_network |= !is_hidden && namespace_of("net", text(ancestor)) != network;
  }
  job.has_own_ipc |= is_hidden && ipc != first_ipc_namespace;
}

}  // namespace tagline
