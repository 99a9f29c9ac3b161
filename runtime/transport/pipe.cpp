#include "runtime/transport/pipe.hpp"

#include <random>

namespace tagline {

const Ticket& own_ticket() {
  static const Ticket ticket = [] {
    std::random_device random;
    Ticket drawn;
    for (std::byte& byte : drawn) byte = static_cast<std::byte>(random());
    return drawn;
  }();
  return ticket;
}

}  // namespace tagline
