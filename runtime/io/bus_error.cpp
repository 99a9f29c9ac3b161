#include "runtime/io/bus_error.hpp"

#include <pthread.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <mutex>

namespace tagline::io {
namespace {

// A handler has no argument, and thread-local storage may allocate in a library that was loaded
// late.
constinit struct {
  std::mutex turn;
  std::atomic<pthread_t> thread{};  // The one that copies, if any.
  std::span<const std::byte> memory;
  sigjmp_buf way_out{};
  struct sigaction programs{};
} bus_guard;

void pass_to_program(int signal, siginfo_t* facts, void* context) {
  const struct sigaction& action = bus_guard.programs;
  if (action.sa_handler == SIG_IGN && facts->si_code <= 0) return;  // It was sent, and is no fault.
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    raise(signal);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) std::signal(signal, SIG_DFL);
  action.sa_flags& SA_SIGINFO ? action.sa_sigaction(signal, facts, context)
                              : action.sa_handler(signal);
}

void on_bus_error(int signal, siginfo_t* facts, void* context) {
  if (facts->si_code > 0 && bus_guard.thread.load() == pthread_self()) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(facts->si_addr) -
                                  reinterpret_cast<std::uintptr_t>(bus_guard.memory.data());
    if (offset < bus_guard.memory.size()) siglongjmp(bus_guard.way_out, 1);
  }
  pass_to_program(signal, facts, context);
}

bool runs_to_its_end(FunctionRef<void()> copy) {
  if (sigsetjmp(bus_guard.way_out, 0) != 0) return false;
  bus_guard.thread = pthread_self();
  copy();
  return true;
}

}  // namespace

bool ends_without_bus_error(std::span<const std::byte> memory, FunctionRef<void()> copy) {
  const std::scoped_lock turn(bus_guard.turn);
  struct sigaction found{};
  if (sigaction(SIGBUS, nullptr, &found) != 0) return false;
  // Another thread may have saved this handler as the old one, and put it back later.
  if (found.sa_sigaction != on_bus_error) bus_guard.programs = found;
  bus_guard.memory = memory;
  struct sigaction own{};
  own.sa_sigaction = on_bus_error;
  own.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (sigaction(SIGBUS, &own, nullptr) != 0) return false;

  // The kernel ends a process that faults while the signal is blocked.
  sigset_t only_bus;
  sigset_t blocked;
  sigemptyset(&only_bus);
  sigaddset(&only_bus, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &only_bus, &blocked);
  const bool has_ended = runs_to_its_end(copy);
  bus_guard.thread = pthread_t{};
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);

  // A handler that another thread has set meanwhile stays.
  sigaction(SIGBUS, &bus_guard.programs, &found);
  if (found.sa_sigaction != on_bus_error) sigaction(SIGBUS, &found, nullptr);
  return has_ended;
}

}  // namespace tagline::io
