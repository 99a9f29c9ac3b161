// What the kernel says about this host, and about the share of it that a process may use.
#pragma once

#include <string>
#include <vector>

namespace tagline {

// Without its last newline; empty if it cannot be read.
std::string read_kernel_file(const std::string& path);

std::string own_host_name();

// The affinity mask in ascending order; empty if there is no such process. 0 means this one.
std::vector<int> allowed_cpus(int process = 0);

// How many CPUs' worth of time the control groups allow, rounded up; INT_MAX with no quota.
// `membership` is the text of /proc/self/cgroup, and `mounts` the folder of the hierarchies.
int cpu_quota(const std::string& membership, const std::string& mounts);
int cpu_quota();
// The allowed CPUs, or as many as the quota pays for.
int usable_cpu_count();

// Hexadecimal digits that nobody can guess.
std::string random_digits(std::size_t count);

}  // namespace tagline
