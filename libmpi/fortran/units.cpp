#include "libmpi/fortran/units.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <ctime>

namespace tagline::fortran {

// A unit is locked for the length of a statement, and the caller may be inside one. So another
// thread flushes, and is given a second.
void flush_units() noexcept {
  void* flush = dlsym(RTLD_DEFAULT, "_gfortran_flush_i4");
  const auto flush_all = [](void* function) -> void* {
    reinterpret_cast<void (*)(const int* unit)>(function)(nullptr);
    return nullptr;
  };
  pthread_t thread{};
  if (!flush || pthread_create(&thread, nullptr, flush_all, flush) != 0) return;
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  ++deadline.tv_sec;
  pthread_timedjoin_np(thread, nullptr, &deadline);
}

}  // namespace tagline::fortran
