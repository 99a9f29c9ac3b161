// Hydra's other way to serve PMI-1: a TCP port in place of an inherited socket.
#pragma once

#include <string>

namespace tagline {

// A socket that is connected to "HOST:PORT".
int connect_to_port(const std::string& place);

}  // namespace tagline
