// All that Tagline needs of a GPU's driver. Each vendor has one file, and a row in `vendors`.
// A call that fails throws an Error that names the driver's function.
#pragma once

#include <cstdint>

#include "runtime/base/shared_library.hpp"
#include "runtime/base/strided_runs.hpp"

namespace tagline::gpu {

// Copies on one device, which run in order and wait for none of the program's own work. It lasts
// for good, and any thread that holds the engine lock may use it.
class Queue {
 public:
  static constexpr int events = 16;

  virtual ~Queue() = default;
  virtual void pin(void* host_memory, std::int64_t bytes) = 0;
  virtual void start(void* to, const void* from, std::int64_t bytes) = 0;
  // The strides are at least the length.
  virtual void start(const StridedRuns& copy) = 0;
  // The event happens when all copies so far are complete.
  virtual void record(int event) = 0;
  virtual void wait_for(int event) = 0;
};

struct Location {
  explicit operator bool() const { return queue != nullptr; }

  Queue* queue = nullptr;  // Null for host memory, pinned or not.
  bool is_managed = false;
};

class Driver {
 public:
  virtual ~Driver() = default;
  // It never starts the driver.
  virtual Location locate(const void* address) = 0;
};

struct Vendor {
  const char* name;  // Of its kind of memory, and of UCX's module.
  const char* soname;
  Driver& (*open)(SharedLibrary library);
};

Driver& open_cuda(SharedLibrary library);

inline constexpr Vendor vendors[] = {{"cuda", "libcuda.so.1", open_cuda}};

}  // namespace tagline::gpu
