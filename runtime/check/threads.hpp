// The rules of the thread levels (MPI 5.0, 11.6).
#pragma once

#include <pthread.h>

#include "runtime/check/finding.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline::check {

class Threads {
 public:
  // The calling thread is the main one.
  void limit(const char* level, bool is_funneled, bool is_serialized);
  // `has_sessions`: those have a thread level of their own, so nothing is known.
  void entered(const observe::Call& call, bool has_sessions);
  void left(const observe::Call& call);

 private:
  const char* level_ = nullptr;
  const Site* initialized_at_ = nullptr;
  pthread_t main_thread_{};
  bool is_funneled_ = false;
  bool is_serialized_ = false;
  std::optional<observe::Call> inside_;
};

}  // namespace tagline::check
