// The CPUs (hardware threads, by the kernel's numbers) that this process may use.
#pragma once

#include <string>
#include <vector>

namespace tagline::launcher {

class CpuMask {
 public:
  explicit CpuMask(const std::vector<int>& cpus);
  // Does not allocate.
  bool bind_this_process() const;

 private:
  std::vector<unsigned long> words_;
};

// The affinity mask, in ascending order.
std::vector<int> allowed_cpus();

// How many CPUs' worth of time the control groups allow, rounded up; INT_MAX with no quota.
// `membership` is the text of /proc/self/cgroup, and `mounts` the folder of the hierarchies.
int cpu_quota(const std::string& membership, const std::string& mounts);
int cpu_quota();

// "0-3,8".
std::string describe_numbers(std::vector<int> numbers);

}  // namespace tagline::launcher
