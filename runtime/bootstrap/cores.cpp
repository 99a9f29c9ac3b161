#include "runtime/bootstrap/cores.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "runtime/base/machine.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/words.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline {
namespace {

// Wrappers between the launcher's daemon and this process have the rank's variables too.
int launching_process(const char* rank_variable) {
  const std::string assignment = text(rank_variable, "=", launcher_text(rank_variable));
  int process = getppid();
  while (contains(split(read_kernel_file(text("/proc/", process, "/environ")), '\0'), assignment)) {
    process = parent_process(process);
  }
  return process;
}

// Slurm's daemon may use the whole host, whatever the job was given.
std::int64_t cpus_from_slurm() {
  const std::int64_t cpus = parse_integer(launcher_text("SLURM_CPUS_ON_NODE")).value_or(0);
  return cpus > 0 ? cpus : INT_MAX;
}

}  // namespace

// A launcher that binds its ranks gives each a part of its own CPUs, so this process's mask alone
// would make every such host look crowded.
int usable_cores(const char* rank_variable, int ranks_on_host) {
  const auto own = std::ssize(allowed_cpus());
  const auto launchers = std::ssize(allowed_cpus(launching_process(rank_variable)));
  const std::int64_t shared = std::max(own, std::min(launchers, own * ranks_on_host));
  return static_cast<int>(std::min<std::int64_t>({shared, cpus_from_slurm(), cpu_quota()}));
}

}  // namespace tagline
