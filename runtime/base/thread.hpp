// Starting a thread of the library's own.
#pragma once

#include <pthread.h>

#include "runtime/base/scoped_state.hpp"

namespace tagline {

// Gives an errno value. The name starts with "tagline", by which the deadlock proofs know it.
inline int start_thread(pthread_t& thread, const char* name, void* (*body)(void*), void* argument) {
  const SignalsBlocked blocked;
  const int failure = pthread_create(&thread, nullptr, body, argument);
  if (failure == 0) pthread_setname_np(thread, name);
  return failure;
}

}  // namespace tagline
