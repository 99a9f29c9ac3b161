// The thread that serves a process's windows while its program computes.
//
// It dozes, touching neither the engine lock nor UCX, as long as the program polls or sleeps in
// MPI. After a whole doze without a poll it sleeps on UCX's events and serves them, until the
// program polls again. It runs no tasks, so it never calls the program's reductions. While nothing
// needs it, it is parked: starting and joining it would cost many times as much as making a window.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>

#include "runtime/progress/progress.hpp"

namespace tagline::rma {

class Service;

// It is made and destroyed with the engine lock held.
class ProgressThread final : private Awaited {
 public:
  ProgressThread(Progress& progress, Service& service);
  ~ProgressThread();

  void set_needed(bool is_needed);

 private:
  void run();
  void park();
  void serve(std::uint64_t polls);
  void describe(Needs& needs) const override;

  Progress& progress_;
  Service& service_;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<bool> is_needed_ = true;
  std::atomic<bool> is_parked_ = false;  // Another thread that clears it posts the alarm.
  sem_t alarm_{};
  pthread_t thread_{};
};

}  // namespace tagline::rma
