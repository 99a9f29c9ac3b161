#include "runtime/bootstrap/pmi_port.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "runtime/base/error.hpp"

namespace tagline {
namespace {

// Negative on failure, with the reason in errno.
int connect_to(const addrinfo& address) {
  const int descriptor = socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return -1;
  const int on = 1;
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (TEMP_FAILURE_RETRY(connect(descriptor, address.ai_addr, address.ai_addrlen)) == 0) {
    return descriptor;
  }
  const int error = errno;
  close(descriptor);
  errno = error;
  return -1;
}

}  // namespace

int connect_to_port(const std::string& place) {
  const auto refuse = [&](const std::string& reason) {
    fail(ErrorClass::other, "cannot reach the launcher at PMI_PORT=", place, ": ", reason);
  };
  const std::size_t colon = place.rfind(':');
  if (colon == std::string::npos) refuse("that is not HOST:PORT");
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int error = getaddrinfo(place.substr(0, colon).c_str(), &place[colon + 1], &wanted, &first);
  if (error != 0) refuse(gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, freeaddrinfo);
  int descriptor = -1;
  for (const addrinfo* next = first; next && descriptor < 0; next = next->ai_next) {
    descriptor = connect_to(*next);
  }
  if (descriptor < 0) refuse(system_reason(errno));
  return descriptor;
}

}  // namespace tagline
