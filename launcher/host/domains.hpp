// Intel MPI's way to bind: a host is cut into domains, and each rank gets one.
#pragma once

#include "launcher/host/topology.hpp"

namespace tagline::launcher {

// The CPUs of each rank. Throws a Failure if a domain is larger than the host.
std::vector<CpuList> plan_domains(const BindingPolicy& policy, std::size_t ranks,
                                  const Topology& topology);

}  // namespace tagline::launcher
