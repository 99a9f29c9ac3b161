#include "runtime/watch/threads.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "runtime/base/machine.hpp"
#include "runtime/base/text.hpp"

namespace tagline::watch {
namespace {

std::string read_about(int thread, const char* file) {
  return read_file(text("/proc/self/task/", thread, "/", file)).value_or("");
}

std::string name_of(int thread) {
  return read_kernel_file(text("/proc/self/task/", thread, "/comm"));
}

std::uint64_t number_in(const std::string& status, const char* key) {
  return std::strtoull(status_field(status, key).c_str(), nullptr, 10);
}

bool is_private_memory(unsigned long address) {
  const std::string maps = read_file("/proc/thread-self/maps").value_or("");
  for (std::size_t line = 0; line < maps.size(); line = maps.find('\n', line) + 1) {
    char* rest = nullptr;
    const unsigned long start = std::strtoul(maps.c_str() + line, &rest, 16);
    const unsigned long end = std::strtoul(rest + 1, &rest, 16);
    if (address >= start && address < end) return rest[4] == 'p';  // As in " rw-p".
  }
  return false;
}

bool waits_for_another_thread(int thread) {
  long call = -1;
  unsigned long address = 0;
  unsigned long operation = 0;
  unsigned long timeout = 0;
  // NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers.
  const int count = std::sscanf(read_about(thread, "syscall").c_str(), "%ld %lx %lx %*x %lx", &call,
                                &address, &operation, &timeout);
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if (count != 4 || call != SYS_futex || timeout != 0) return false;
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return false;
  // pthread_join does not mark its futex as private.
  return (operation & FUTEX_PRIVATE_FLAG) != 0 || is_private_memory(address);
}

// A thread starts with its creator's name, and the program's own name may begin like that too.
bool is_taglines(int thread) {
  const std::string name = name_of(thread);
  return name.starts_with("tagline") && name != name_of(getpid());
}

bool has_library_name(int thread) {
  const std::string name = name_of(thread);
  return name == "async" || name.starts_with("pmix");
}

bool is_among(int thread, const std::vector<int>& threads) {
  return std::ranges::find(threads, thread) != threads.end();
}

bool is_armed(int timer) {
  itimerspec left{};
  return syscall(SYS_timer_gettime, timer, &left) == 0 &&
         (left.it_value.tv_sec != 0 || left.it_value.tv_nsec != 0);
}

bool has_armed_posix_timer() {
  const auto timers = read_file("/proc/self/timers");
  if (!timers) {
    constexpr int likely_numbers = 1024;  // The kernel counts up from zero.
    for (int timer = 0; timer < likely_numbers; ++timer) {
      if (is_armed(timer)) return true;
    }
    return false;
  }
  const std::string list = "\n" + *timers;
  const auto number_after = [&](std::string_view label, std::size_t from) {
    const std::size_t start = list.find(label, from);
    return start == std::string::npos ? 0 : std::strtol(&list[start + label.size()], nullptr, 10);
  };
  for (std::size_t at = 0; (at = list.find("\nID: ", at)) != std::string::npos; ++at) {
    const bool counts_processor_time = number_after("\nClockID: ", at) < 0;
    if (!counts_processor_time && is_armed(static_cast<int>(number_after("\nID: ", at)))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<int> list_threads() { return numbered_entries("/proc/self/task"); }

std::set<int> find_library_threads(const std::vector<int>& earlier) {
  std::set<int> found;
  for (const int thread : list_threads()) {
    if (earlier.empty() || is_among(thread, earlier)) continue;
    // If the program has other threads, one of those could have started it meanwhile.
    if (earlier.size() == 1 || has_library_name(thread)) found.insert(thread);
  }
  return found;
}

ThreadTest test_threads(const std::set<int>& exempt) {
  ThreadTest test;
  const std::vector<int> threads = list_threads();
  for (const int thread : threads) {
    if (exempt.contains(thread) || is_taglines(thread)) continue;
    // In this order, a thread that wakes in between shows in the next test's count.
    const bool waits = waits_for_another_thread(thread);
    const std::string status = read_about(thread, "status");
    const char state = status_field(status, "State")[0];
    const bool has_exited = state == 'Z' && thread == getpid();
    if (!has_exited && (!waits || state != 'S')) {
      test.failure = text("its thread '", name_of(thread), "' may yet call MPI");
      test.main_thread_fails |= thread == getpid();
    }
    test.switches.push_back(thread);
    test.switches.push_back(number_in(status, "voluntary_ctxt_switches") +
                            number_in(status, "nonvoluntary_ctxt_switches"));
  }
  // A listing can miss threads while they come and go, and /proc may be another namespace's.
  const bool is_whole = is_among(gettid(), threads) &&
                        number_in(read_about(gettid(), "status"), "Threads") == threads.size();
  if (!is_whole && test.failure.empty()) test.failure = "its threads cannot be examined";
  return test;
}

bool has_armed_timer() {
  itimerval alarm{};
  getitimer(ITIMER_REAL, &alarm);
  return alarm.it_value.tv_sec != 0 || alarm.it_value.tv_usec != 0 || has_armed_posix_timer();
}

}  // namespace tagline::watch
