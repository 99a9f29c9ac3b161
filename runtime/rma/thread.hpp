// Starting a thread of the library's own.
#pragma once

#include <pthread.h>

#include <csignal>

namespace tagline::rma {

// Gives an errno value. The name starts with "tagline", by which the deadlock proofs know it.
inline int start_thread(pthread_t& thread, const char* name, void* (*body)(void*), void* argument) {
  // The program's signals must go to its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int failure = pthread_create(&thread, nullptr, body, argument);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (failure == 0) pthread_setname_np(thread, name);
  return failure;
}

}  // namespace tagline::rma
