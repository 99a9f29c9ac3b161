// Whether the program has loaded a GPU's driver, which it may do at any time. Tagline never loads
// one.
//
// The loader appends each library to a list. So Tagline keeps an empty library, the bookmark, at
// the end of that, and the bookmark's link to the next is the engine lock's gate. While it is null,
// nothing new has been loaded. Once there is a driver, the gate stays closed.
#pragma once

#include <string_view>

#include "runtime/base/engine_lock.hpp"
#include "runtime/gpu/driver.hpp"

namespace tagline::gpu {

// Both are null until a look has found one.
inline constinit Driver* driver = nullptr;
inline constinit const Vendor* vendor = nullptr;

// Unless the call is a nested one, it may let other threads into MPI.
[[gnu::noinline]] bool look_for_driver();

[[gnu::always_inline]] inline bool has_driver() {
  return rarely(engine_lock.is_gate_closed()) && look_for_driver();
}

// The same for the start of MPI, which is about to load more. It keeps the lock.
bool has_driver_at_start();

// Whether the program has loaded the driver for that kind of memory, or could. It keeps the lock.
bool is_available(std::string_view vendor_name);

}  // namespace tagline::gpu
