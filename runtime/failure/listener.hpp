// The thread that hears mpiexec's news, in a job that tolerates deaths. So no poll has to look for
// them. It sleeps until some come, and then takes the engine lock. It never enters UCX.
#pragma once

#include <pthread.h>

#include "runtime/base/descriptor.hpp"
#include "runtime/failure/news.hpp"

namespace tagline::failure {

// Make and destroy it with the engine lock held. The destructor lets go of that for a while.
class Listener {
 public:
  explicit Listener(NewsLink& link);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

 private:
  void run() const;

  NewsLink& link_;
  int socket_;
  Descriptor stop_;
  pthread_t thread_{};
};

}  // namespace tagline::failure
