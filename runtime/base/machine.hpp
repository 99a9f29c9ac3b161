// What the kernel says about this host, and about the share of it that a process may use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tagline {

// It stops once it has more than `limit` bytes. Nothing on failure, with the reason in errno.
std::optional<std::string> read_file(const std::string& path, std::size_t limit = SIZE_MAX);
// Without its last newline; empty if it cannot be read.
std::string read_kernel_file(const std::string& path);
// What follows "KEY:\t" in the text of a status file of /proc; empty if it has no such line.
std::string status_field(const std::string& status, const char* key);
std::string process_status(int process, const char* key);
// Zero if it is unknown.
int parent_process(int process);
// The entries of a folder of /proc that are numbers: processes, threads or descriptors.
std::vector<int> numbered_entries(const std::string& folder);
// Equal for processes that share their namespace of that kind, such as "ipc"; zero if unknown.
std::uint64_t namespace_of(const char* kind, const std::string& process = "self");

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
