// Which CPUs each rank of a host runs on. These functions throw a Failure if the policy cannot
// hold.
#pragma once

#include <vector>

#include "launcher/host/binding_policy.hpp"
#include "launcher/host/cpus.hpp"

namespace tagline::launcher {

// Those of the allowed CPUs that the policy leaves to the job.
CpuList job_cpus(const BindingPolicy& policy, const CpuList& allowed);

// The CPUs for each of `ranks` ranks, out of the job's. An empty list means no binding. `usable` is
// the number of the job's CPUs, capped by any quota.
std::vector<CpuList> plan_binding(const BindingPolicy& policy, int ranks, const CpuList& cpus,
                                  int usable);

Room room_for(const BindingPolicy& policy, const CpuList& cpus);

}  // namespace tagline::launcher
