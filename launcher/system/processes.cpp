#include "launcher/system/processes.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "runtime/base/machine.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

std::uint64_t mask_of(pid_t process, const char* key) {
  return std::strtoull(process_status(process, key).c_str(), nullptr, 16);
}

bool holds(std::uint64_t mask, int signal) { return (mask >> (signal - 1) & 1) != 0; }

bool has_thread_in_sigwait(pid_t process) {
  const std::string threads = text("/proc/", process, "/task");
  return std::ranges::any_of(numbered_entries(threads), [&](int thread) {
    const std::string place = read_kernel_file(text(threads, "/", thread, "/wchan"));
    return place.find("sigtimedwait") != std::string::npos;
  });
}

}  // namespace

std::vector<pid_t> all_processes() { return numbered_entries("/proc"); }

std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> by_parent;
  for (const pid_t process : all_processes()) by_parent.emplace(parent_process(process), process);
  std::vector<pid_t> found{getpid()};
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (const auto child = by_parent.extract(found[next])) found.push_back(child.mapped());
  }
  return {found.begin() + 1, found.end()};
}

// A process whose main thread has ended shows as a zombie, although its other threads run.
bool is_alive(pid_t process) {
  const std::string state = process_status(process, "State");
  return !state.empty() && (!state.starts_with('Z') || process_status(process, "Threads") != "1");
}

bool ignores(pid_t process, int signal) { return holds(mask_of(process, "SigIgn"), signal); }

// Libraries block all signals for a moment while they start a thread or a process.
bool catches(pid_t process, int signal) {
  if (holds(mask_of(process, "SigCgt"), signal)) return true;
  const std::uint64_t blocked = mask_of(process, "SigBlk");
  const bool blocks_all = holds(blocked, SIGILL);
  return holds(blocked, signal) && (!blocks_all || has_thread_in_sigwait(process));
}

}  // namespace tagline::launcher
