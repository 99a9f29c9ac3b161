// What --display-allocation and --display-map print.
#pragma once

#include "launcher/host/host.hpp"

namespace tagline::launcher {

// A line for each host.
Words describe_allocation(const HostList& hosts);
// A line for each program on each host.
Words describe_map(const HostPlan& plan);

}  // namespace tagline::launcher
