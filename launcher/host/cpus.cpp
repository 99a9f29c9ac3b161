#include "launcher/host/cpus.hpp"

#include <fcntl.h>
#include <sched.h>

#include <algorithm>
#include <climits>

#include "launcher/system/descriptor.hpp"
#include "launcher/system/failure.hpp"
#include "launcher/system/words.hpp"

namespace tagline::launcher {
namespace {

constexpr int word_bits = sizeof(unsigned long) * CHAR_BIT;

// Without its last newline; empty if it cannot be read.
std::string read_small_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  char buffer[8192];
  const ssize_t count = file ? read(file.get(), buffer, sizeof buffer) : 0;
  if (count <= 0) return "";
  return {buffer, buffer + count - (buffer[count - 1] == '\n' ? 1 : 0)};
}

int quota_of_group(const std::string& group, bool unified) {
  const Words limit = unified ? split(read_small_file(group + "/cpu.max"), ' ')
                              : Words{read_small_file(group + "/cpu.cfs_quota_us"),
                                      read_small_file(group + "/cpu.cfs_period_us")};
  if (limit.size() != 2) return INT_MAX;
  const std::int64_t quota = parse_integer(limit[0]).value_or(0);
  const std::int64_t period = parse_integer(limit[1]).value_or(0);
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::min<std::int64_t>((quota + period - 1) / period, INT_MAX));
}

}  // namespace

CpuMask::CpuMask(const std::vector<int>& cpus) {
  for (const int cpu : cpus) {
    words_.resize(std::max<std::size_t>(words_.size(), cpu / word_bits + 1));
    words_[cpu / word_bits] |= 1UL << (cpu % word_bits);
  }
}

bool CpuMask::bind_this_process() const {
  return sched_setaffinity(0, words_.size() * sizeof words_[0],
                           reinterpret_cast<const cpu_set_t*>(words_.data())) == 0;
}

std::vector<int> allowed_cpus() {
  constexpr int most_cpus = 16384;  // Twice what Linux supports.
  unsigned long words[most_cpus / word_bits] = {};
  checked(sched_getaffinity(0, sizeof words, reinterpret_cast<cpu_set_t*>(words)),
          "learn the allowed CPUs");
  std::vector<int> cpus;
  for (int cpu = 0; cpu < most_cpus; ++cpu) {
    if ((words[cpu / word_bits] >> (cpu % word_bits)) & 1) cpus.push_back(cpu);
  }
  return cpus;
}

int cpu_quota(const std::string& membership, const std::string& mounts) {
  int quota = INT_MAX;
  for (const std::string& line : split(membership, '\n')) {
    const Words fields = split(line, ':');  // Number, controllers, path.
    if (fields.size() < 3) continue;
    const bool unified = fields[1].empty();
    if (!unified && !contains(split(fields[1], ','), "cpu")) continue;
    const std::string root = unified ? mounts : mounts + "/cpu";
    // Every ancestor's limit applies, and in a container the group may be mounted as the root.
    for (std::string group = fields[2];; group = directory_name(group)) {
      if (group != "/") quota = std::min(quota, quota_of_group(root + group, unified));
      if (group.find('/') == std::string::npos) break;
    }
  }
  return quota;
}

int cpu_quota() { return cpu_quota(read_small_file("/proc/self/cgroup"), "/sys/fs/cgroup"); }

std::string describe_numbers(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  Words ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? text(numbers[first])
                                   : text(numbers[first], "-", numbers[last]));
  }
  return join(ranges, ',');
}

}  // namespace tagline::launcher
