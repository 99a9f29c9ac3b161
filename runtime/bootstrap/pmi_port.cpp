#include "runtime/bootstrap/pmi_port.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/error.hpp"

namespace tagline {
namespace {

[[noreturn]] void refuse(const std::string& place, const std::string& reason) {
  fail(ErrorClass::other, "cannot reach the launcher at PMI_PORT=", place, ": ", reason);
}

}  // namespace

int connect_to_port(const std::string& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string::npos) refuse(place, "that is not HOST:PORT");
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int error = getaddrinfo(place.substr(0, colon).c_str(), &place[colon + 1], &wanted, &first);
  if (error != 0) refuse(place, gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, freeaddrinfo);
  int reason = 0;
  for (const addrinfo* next = first; next; next = next->ai_next) {
    Descriptor stream(socket(next->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (stream && TEMP_FAILURE_RETRY(connect(stream.get(), next->ai_addr, next->ai_addrlen)) == 0) {
      const int on = 1;
      setsockopt(stream.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      return stream.release();
    }
    reason = errno;
  }
  refuse(place, system_reason(reason));
}

}  // namespace tagline
