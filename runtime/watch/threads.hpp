// What in a process, besides its calls of MPI, could still make it do something.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace tagline::watch {

// The kernel's numbers of this process's threads. Empty if /proc does not tell.
std::vector<int> list_threads();

// Those that UCX and PMIx started for themselves since `earlier` was listed.
std::set<int> find_library_threads(const std::vector<int>& earlier);

// A thread passes if only another thread of the process could wake it: it waits on a futex in
// private memory, with no timeout. If all do so twice, and none ran in between, none ever will.
struct ThreadTest {
  std::string failure;                  // Empty if all threads pass.
  std::vector<std::uint64_t> switches;  // Differs from an earlier test's if any has run since.
  bool main_thread_fails = false;
};

// Tagline's own threads are exempt too.
ThreadTest test_threads(const std::set<int>& exempt);

// Timers that count processor time do not count, since they stand still while a process sleeps.
bool has_armed_timer();

}  // namespace tagline::watch
