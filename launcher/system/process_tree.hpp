// Leaving no process behind, however mpiexec ends.
//
// No process can clean up after its own SIGKILL, so mpiexec is two. The front is the one that the
// user started: it only passes signals on. The keeper, its child, does the work in a session of its
// own, which neither the terminal's signals nor those for the front's process group reach. Both
// adopt orphans, so whichever outlives the other can find every descendant and kill it.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <csignal>
#include <vector>

namespace tagline::launcher {

// What mpiexec was started with and changes for itself. Ranks get it back.
struct Inheritance {
  sigset_t signal_mask;
  rlimit open_files;
};

struct Keeper {
  Inheritance inheritance;
  // Blocked since before the keeper began: those that the front passes on, and front_died_signal.
  sigset_t signals;
};

constexpr int front_died_signal = SIGPWR;

// Returns only in the keeper. The front ends as the keeper does.
Keeper fork_keeper();

// Adopted ones too.
std::vector<pid_t> children();

// Kills and reaps children, and then the orphans that this makes, until none is left.
void kill_descendants();

}  // namespace tagline::launcher
