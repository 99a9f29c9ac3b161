// Which CPUs each rank of a host runs on.
#pragma once

#include <vector>

#include "launcher/host/host.hpp"

namespace tagline::launcher {

using CpuList = std::vector<int>;

// The CPUs for each of `ranks` ranks, out of those allowed. An empty list means no binding.
// `usable` is the number of allowed CPUs, capped by any quota.
std::vector<CpuList> plan_binding(Binding binding, int ranks, const CpuList& allowed, int usable);

}  // namespace tagline::launcher
