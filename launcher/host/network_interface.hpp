// The devices through which UCX uses one of this host's network interfaces.
#pragma once

#include <string>

namespace tagline::launcher {

// A value for UCX_NET_DEVICES. `name` is an interface's, or its address, or a host name for that.
// Throws a Failure if this host has no such interface.
std::string devices_of_interface(const std::string& name,
                                 const std::string& interfaces = "/sys/class/net");

}  // namespace tagline::launcher
