// The heap may be corrupt, or its lock held, so the handler allocates nothing. It leaves the
// reading of debug information to another process, `mpiexec --backtrace`.
#include "runtime/observe/crash.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <climits>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>

#include "runtime/base/caller.hpp"
#include "runtime/base/engine_lock.hpp"
#include "runtime/observe/helper_program.hpp"
#include "runtime/observe/profile/recording.hpp"
#include "runtime/observe/recent_buffers.hpp"
#include "runtime/observe/signal_action.hpp"

namespace tagline::observe {
namespace {

constexpr int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr int most_crash_frames = 40;
constexpr int seconds_for_crash_report = 10;

struct CrashFrame {
  const char* address;
  const char* file;  // Empty if it is unknown.
  char offset[20];   // In hexadecimal.
};

struct Crash {
  // These are set ahead.
  int rank;
  int process;
  char stack[128 << 10];  // For when the thread's own has overflowed.

  std::atomic<int> thread;  // The one that reports.
  int signal;
  sigjmp_buf way_out;
  CrashFrame frames[most_crash_frames];
  int frame_count;
  std::uintptr_t stack_pointer;
  char program[PATH_MAX];
  char headline[512];
};

constinit Crash crash{};

std::span<CrashFrame> crash_frames() { return {crash.frames, crash.frames + crash.frame_count}; }

template <class... Values>
void add_to_headline(const char* format, Values... values) {
  const std::size_t used = std::strlen(crash.headline);
  std::snprintf(crash.headline + used, sizeof crash.headline - used, format, values...);
}

// The handler's own frames are dropped once the unwinder has passed the signal's.
_Unwind_Reason_Code add_crash_frame(_Unwind_Context* context, void* /*unused*/) {
  int was_interrupted = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as numbers.
  const auto* address = reinterpret_cast<const char*>(_Unwind_GetIPInfo(context, &was_interrupted));
  if (was_interrupted != 0 && crash.stack_pointer == 0) {
    crash.frame_count = 0;
    crash.stack_pointer = _Unwind_GetCFA(context);
  }
  if (!address && was_interrupted == 0) return _URC_END_OF_STACK;
  crash.frames[crash.frame_count++] = {was_interrupted != 0 ? address : address - 1, ""};
  return crash.frame_count < most_crash_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Gives the MPI function that the frame is of, or null.
const char* locate(CrashFrame& frame) {
  Dl_info facts{};
  void* found = nullptr;
  auto offset = reinterpret_cast<std::uintptr_t>(frame.address);
  if (dladdr1(frame.address, &facts, &found, RTLD_DL_LINKMAP) != 0) {
    const auto& loaded = *static_cast<const link_map*>(found);
    frame.file = *loaded.l_name ? loaded.l_name : crash.program;
    offset -= loaded.l_addr;
  }
  std::snprintf(frame.offset, sizeof frame.offset, "0x%zx", offset);
  if (!facts.dli_sname || !is_library_code(frame.address)) return nullptr;
  const std::string_view name = facts.dli_sname + (*facts.dli_sname == 'P' ? 1 : 0);
  const bool is_of_c = name.starts_with("MPI_") && std::islower(name.back()) != 0;
  return is_of_c ? name.data() : nullptr;  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

// A fast path does not tell the engine lock its name, but then its entry point has a frame.
const char* locate_frames() {
  const char* call = nullptr;
  for (CrashFrame& frame : crash_frames()) {
    const char* function = locate(frame);
    if (!call) call = function;
  }
  return call || !engine_lock.is_held() ? call : engine_lock.call;
}

void describe_fault(std::uintptr_t address, bool is_in_mpi) {
  constexpr std::uintptr_t near_stack_pointer = 4096;
  add_to_headline(" at address 0x%zx", address);
  if (address - crash.stack_pointer + near_stack_pointer < 2 * near_stack_pointer)
    return add_to_headline("%s", "; its stack has overflowed, see ulimit -s");
  if (!is_in_mpi) return;
  const RecentBuffers& recent = recent_buffers;
  for (unsigned age = 1; age <= RecentBuffers::capacity; ++age) {
    const auto& [start, span, call] =
        recent.entries[(recent.added - age) % RecentBuffers::capacity];
    if (address - start >= span || span > PTRDIFF_MAX) continue;
    return add_to_headline(", %zu bytes into the buffer of %zu bytes at 0x%zx that %s was given",
                           address - start, span, start, call);
  }
  add_to_headline("%s", "; check the buffers that it was given");
}

void print_crash_plainly() {
  char lines[8192];
  int used = std::snprintf(lines, sizeof lines, "%s\n", crash.headline);
  for (const CrashFrame& frame : crash_frames()) {
    if (used >= static_cast<int>(sizeof lines)) break;
    used += std::snprintf(lines + used, sizeof lines - used, "  %s+%s\n", frame.file, frame.offset);
  }
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, lines, std::strlen(lines));
}

bool has_mpiexec_print_crash() {
  const char* arguments[4 + 2 * most_crash_frames] = {nullptr, "--backtrace", crash.headline};
  const char** next = arguments + 3;
  for (const CrashFrame& frame : crash_frames()) {
    *next++ = frame.file;
    *next++ = frame.offset;
  }
  return run_helper_program(arguments);
}

// Another thread may hold the loader's lock for good, and a file system may hang.
void limit_crash_report() {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = crash.signal;
  int timer = 0;
  const itimerspec delay{.it_value = {seconds_for_crash_report, 0}};
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
    syscall(SYS_timer_settime, timer, 0, &delay, nullptr);
}

void report_crash(const siginfo_t& facts) {
  limit_crash_report();
  add_to_headline("tagline: rank %d: crashed with SIG%s", crash.rank, sigabbrev_np(crash.signal));
  if (readlink("/proc/self/exe", crash.program, sizeof crash.program - 1) < 0) *crash.program = 0;
  // A stack that has been overwritten can make the unwinder fault.
  if (sigsetjmp(crash.way_out, 1) == 0) _Unwind_Backtrace(add_crash_frame, nullptr);
  if (sigsetjmp(crash.way_out, 1) != 0) return;
  const char* call = locate_frames();
  if (call) add_to_headline(" in %s", call);
  const bool has_address = (crash.signal == SIGSEGV || crash.signal == SIGBUS) &&
                           facts.si_code > 0 && facts.si_code != SI_KERNEL;
  if (has_address) describe_fault(reinterpret_cast<std::uintptr_t>(facts.si_addr), call);
  if (!has_mpiexec_print_crash()) print_crash_plainly();
}

void on_crash(int signal, siginfo_t* facts, void* /*context*/) {
  int reporter = 0;
  if (getpid() != crash.process) {
    // A child that the program has forked is no rank.
  } else if (crash.thread.compare_exchange_strong(reporter, gettid())) {
    crash.signal = signal;
    report_crash(*facts);
    report_at_signal();
  } else if (facts->si_code == SI_TIMER) {
    print_crash_plainly();
  } else if (reporter == gettid()) {
    if (facts->si_code > 0) siglongjmp(crash.way_out, 1);
  } else {
    sleep(seconds_for_crash_report + 1);  // The thread that reports will end the process.
  }
  std::signal(signal, SIG_DFL);
  // A fault comes again by itself, and then the core file shows it as it was.
  if (facts->si_code <= 0) raise(signal);
}

void provide_signal_stack() {
  stack_t present{};
  if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
  const stack_t own{.ss_sp = crash.stack, .ss_size = sizeof crash.stack};
  sigaltstack(&own, nullptr);
}

}  // namespace

void report_crashes(int rank) {
  crash.rank = rank;
  crash.process = getpid();
  locate_helper_program();
  struct sigaction own{};
  own.sa_sigaction = on_crash;
  own.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : crash_signals) {
    if (!has_handler(signal, SIG_DFL)) continue;
    if (signal == SIGSEGV) provide_signal_stack();
    sigaction(signal, &own, nullptr);
  }
}

}  // namespace tagline::observe
