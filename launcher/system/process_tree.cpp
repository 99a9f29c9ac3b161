#include "launcher/system/process_tree.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "launcher/system/failure.hpp"
#include "launcher/system/processes.hpp"
#include "launcher/system/segments.hpp"
#include "launcher/system/signals.hpp"

namespace tagline::launcher {
namespace {

bool has_child(idtype_t kind, pid_t pid) {
  siginfo_t unused;
  return waitid(kind, pid, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

template <class Predicate>
void kill_descendants_if(Predicate is_doomed) {
  for (;;) {
    std::vector<pid_t> killed;
    for (const pid_t child : children()) {
      if (is_doomed(child) && kill(child, SIGKILL) == 0) killed.push_back(child);
    }
    if (killed.empty()) return;
    for (const pid_t child : killed) waitpid(child, nullptr, 0);
    remove_segments_left_by(killed);
  }
}

// A signal that the user chose to ignore, as nohup does, stays ignored.
sigset_t signals_to_pass_on() {
  sigset_t signals = signal_set({SIGCONT});
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGTSTP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

void take_default_action(int signal) {
  const sigset_t only = signal_set({signal});
  raise(signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  sigprocmask(SIG_BLOCK, &only, nullptr);
}

[[noreturn]] void end_after_keeper(int wait_status, bool interrupted) {
  if (WIFSIGNALED(wait_status)) {
    // Children in the front's session are not the job's: the shell left them when it ran exec.
    kill_descendants_if([](pid_t child) { return getsid(child) != getsid(0); });
    std::fprintf(stderr, "mpiexec: the process that kept the job was killed by %s\n",
                 describe_signal(WTERMSIG(wait_status)).c_str());
    _exit(status::of_signal(WTERMSIG(wait_status)));
  }
  // A shell leaves its script or loop only if the command died of the interrupt.
  if (interrupted && WEXITSTATUS(wait_status) == status::of_signal(SIGINT)) {
    take_default_action(SIGINT);
  }
  _exit(WEXITSTATUS(wait_status));
}

[[noreturn]] void be_front(pid_t keeper, sigset_t signals) {
  sigaddset(&signals, SIGCHLD);
  bool interrupted = false;
  for (;;) {
    const int signal = sigwaitinfo(&signals, nullptr);
    if (signal == SIGCHLD) {
      int wait_status = 0;
      if (waitpid(keeper, &wait_status, WNOHANG) > 0) end_after_keeper(wait_status, interrupted);
    } else if (signal > 0) {
      interrupted |= signal == SIGINT;
      kill(keeper, signal);
      if (signal == SIGTSTP) {
        take_default_action(SIGTSTP);
        kill(keeper, SIGCONT);  // None comes from outside if the kernel refused to stop the front.
      }
    }
  }
}

}  // namespace

Keeper fork_keeper() {
  Keeper keeper{.signals = signals_to_pass_on()};
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, exit statuses would be lost.
  sigset_t blocked = keeper.signals;
  for (const int signal : {SIGCHLD, SIGPIPE, SIGXFSZ, front_died_signal}) {
    sigaddset(&blocked, signal);
  }
  sigprocmask(SIG_BLOCK, &blocked, &keeper.inheritance.signal_mask);

  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t front = getpid();
  if (const pid_t child = checked(fork(), "start a process")) be_front(child, keeper.signals);

  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "tagline-keeper");  // So that `killall -9 mpiexec` leaves it to clean up.
  prctl(PR_SET_PDEATHSIG, front_died_signal);
  if (getppid() != front) _exit(status::failed);
  sigaddset(&keeper.signals, front_died_signal);

  // Each rank takes several descriptors.
  getrlimit(RLIMIT_NOFILE, &keeper.inheritance.open_files);
  const rlim_t most = keeper.inheritance.open_files.rlim_max;
  const rlimit raised{most, most};
  setrlimit(RLIMIT_NOFILE, &raised);
  return keeper;
}

std::vector<pid_t> children() {
  if (!has_child(P_ALL, 0)) return {};
  std::vector<pid_t> found = all_processes();
  std::erase_if(found, [](pid_t process) { return !has_child(P_PID, process); });
  return found;
}

void kill_descendants() {
  kill_descendants_if([](pid_t) { return true; });
}

}  // namespace tagline::launcher
