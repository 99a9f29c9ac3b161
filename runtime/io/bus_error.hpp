// Surviving the SIGBUS with which a mapping of a file reports a full disk, a truncation or a failed
// read.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/base/function_ref.hpp"

namespace tagline::io {

// False if an access to `memory` raised SIGBUS, which ends `copy` on the spot. So that must hold
// nothing that needs a destructor. The program's own handler is back in place on return, and gets
// any other SIGBUS meanwhile. Threads take turns.
bool ends_without_bus_error(std::span<const std::byte> memory, FunctionRef<void()> copy);

}  // namespace tagline::io
