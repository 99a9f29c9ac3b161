// How many GPUs a Slurm job has on each node. A step that does not say takes over the job's own
// request, and so asks for the whole job's GPUs on its one node, or for only one task's.
#pragma once

#include <map>

#include "launcher/system/process_tree.hpp"
#include "runtime/base/environment.hpp"

namespace tagline::launcher {

using GpuCounts = std::map<std::string, int>;  // By host_key().

// False if the job has no GPUs, or has asked for so many on each node.
bool steps_need_gpu_counts(const Environment& environment);
// Asks scontrol. Empty if that fails.
GpuCounts ask_for_gpu_counts(const Environment& environment, const Inheritance& inheritance);
// From the answer to "scontrol --details show job".
GpuCounts parse_gpu_counts(std::string_view answer);

}  // namespace tagline::launcher
