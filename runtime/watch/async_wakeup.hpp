// What could wake a thread that waits for another, although no other thread runs: a signal handler
// may post its semaphore, and io_uring may wake its futex.
#pragma once

#include <string>

namespace tagline::watch {

struct AsyncWakeup {
  std::string doubt;  // Empty if there is none.
  bool is_only_pythons_interrupt = false;
};

AsyncWakeup find_async_wakeup(bool main_thread_is_in_mpi);

}  // namespace tagline::watch
