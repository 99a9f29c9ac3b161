// Where running ranks are in their programs, as a debugger would find out.
#pragma once

#include <sys/types.h>

#include <map>
#include <set>

#include "runtime/watch/description.hpp"

namespace tagline::launcher {

// For each of these children, the main thread of its MPI program, which may be a descendant. The
// call is empty outside MPI. A child is left out if it may not be traced, or without elfutils.
//
// A process that does not stop in time stays traced, so whoever waits for children must pass those
// that stop to release_traced().
std::map<pid_t, watch::WaitReport> locate_programs(const std::set<pid_t>& children);
void release_traced(pid_t process, int wait_status);

}  // namespace tagline::launcher
