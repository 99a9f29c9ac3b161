#include "runtime/transport/shm/channel.hpp"

#include <random>

namespace tagline {

const Rts& own_rts() {
  static const Rts rts = [] {
    std::random_device random;
    Rts drawn;
    for (std::byte& byte : drawn) byte = static_cast<std::byte>(random());
    return drawn;
  }();
  return rts;
}

}  // namespace tagline
