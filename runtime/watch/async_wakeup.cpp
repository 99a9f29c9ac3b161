#include "runtime/watch/async_wakeup.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text.hpp"

namespace tagline::watch {
namespace {

// Only a thread that runs brings these on.
constexpr int synchronous_signals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP,
                                       SIGSYS,  SIGABRT, SIGPIPE, SIGXFSZ};

const void* library_of(const void* function) {
  Dl_info place{};
  return function && dladdr(function, &place) != 0 ? place.dli_fbase : nullptr;
}

bool is_pythons(sighandler_t handler) {
  const void* python = library_of(dlsym(RTLD_DEFAULT, "Py_IsInitialized"));
  return python && library_of(reinterpret_cast<void*>(handler)) == python;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name ? text("SIG", name) : text("signal ", signal);
}

bool has_io_uring() {
  return std::ranges::any_of(numbered_entries("/proc/self/fd"), [](int descriptor) {
    return link_target(text("/proc/self/fd/", descriptor)) == "anon_inode:[io_uring]";
  });
}

}  // namespace

AsyncWakeup find_async_wakeup(bool main_thread_is_in_mpi) {
  if (has_io_uring()) return {"its io_uring may wake a thread"};
  AsyncWakeup found;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    if (std::ranges::count(synchronous_signals, signal) > 0 ||
        sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_DFL ||
        action.sa_handler == SIG_IGN) {
      continue;
    }
    // Python's handler only sets a flag, and leaves the rest to the main thread.
    const bool is_python = is_pythons(action.sa_handler);
    if (is_python && main_thread_is_in_mpi) continue;
    found = {text("its handler of ", signal_name(signal), " may wake a thread"),
             is_python && signal == SIGINT};
    if (!found.is_only_pythons_interrupt) break;
  }
  return found;
}

}  // namespace tagline::watch
