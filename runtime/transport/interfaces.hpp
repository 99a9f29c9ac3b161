// The network interfaces that may lead to other hosts.
#pragma once

#include "runtime/base/words.hpp"

namespace tagline {

// UCX 1.13 takes any interface to reach any address, and so would try Docker's bridge, which has
// the same address on every host. This is "lo" if there is nothing better.
Words outward_interfaces();

}  // namespace tagline
