#include "runtime/base/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/random.h>
#include <sys/stat.h>

#include <cerrno>
#include <climits>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/words.hpp"

namespace tagline {
namespace {

int quota_of_group(const std::string& group, bool unified) {
  const Words limit = unified ? split(read_kernel_file(group + "/cpu.max"), ' ')
                              : Words{read_kernel_file(group + "/cpu.cfs_quota_us"),
                                      read_kernel_file(group + "/cpu.cfs_period_us")};
  if (limit.size() != 2) return INT_MAX;
  const std::int64_t quota = parse_integer(limit[0]).value_or(0);
  const std::int64_t period = parse_integer(limit[1]).value_or(0);
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::min<std::int64_t>((quota + period - 1) / period, INT_MAX));
}

}  // namespace

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  std::string content;
  while (content.size() <= limit) {
    char buffer[8192];
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer, sizeof buffer));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    content.append(buffer, count);
  }
  return content;
}

std::string read_kernel_file(const std::string& path) {
  std::string content = read_file(path).value_or("");
  if (content.ends_with('\n')) content.pop_back();
  return content;
}

std::string status_field(const std::string& status, const char* key) {
  const std::string label = text("\n", key, ":\t");
  const std::size_t found = status.find(label);
  if (found == std::string::npos) return "";
  const std::size_t start = found + label.size();
  return status.substr(start, status.find('\n', start) - start);
}

std::string process_status(int process, const char* key) {
  return status_field(read_kernel_file(text("/proc/", process, "/status")), key);
}

int parent_process(int process) {
  return static_cast<int>(parse_integer(process_status(process, "PPid")).value_or(0));
}

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != end(entry); entry.increment(error)) {
    const auto number = parse_integer(base_name(*entry));
    if (number) numbers.push_back(static_cast<int>(*number));
  }
  return numbers;
}

std::uint64_t namespace_of(const char* kind, const std::string& process) {
  struct stat facts{};
  return stat(text("/proc/", process, "/ns/", kind).c_str(), &facts) == 0 ? facts.st_ino : 0;
}

std::string own_host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

std::vector<int> allowed_cpus(int process) {
  constexpr int most_cpus = 16384;  // Twice what Linux supports.
  cpu_set_t sets[most_cpus / CPU_SETSIZE];
  std::vector<int> cpus;
  if (sched_getaffinity(process, sizeof sets, sets) != 0) return cpus;
  for (int cpu = 0; cpu < most_cpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof sets, sets)) cpus.push_back(cpu);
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
    fs::path group;
    for (const fs::path& part : "/" / fs::path(fields[2])) {
      quota = std::min(quota, quota_of_group(root + (group /= part).native(), unified));
    }
  }
  return quota;
}

int cpu_quota() { return cpu_quota(read_kernel_file("/proc/self/cgroup"), "/sys/fs/cgroup"); }

int usable_cpu_count() {
  return std::clamp(static_cast<int>(allowed_cpus().size()), 1, cpu_quota());
}

std::string random_digits(std::size_t count) {
  std::string bytes((count + 1) / 2, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    fail(ErrorClass::other, "cannot get random numbers: ", system_reason(errno));
  }
  return to_hex(bytes).substr(0, count);
}

}  // namespace tagline
