// The loops of the predefined reductions.
#pragma once

#include "runtime/datatype/predefined.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline {

struct KernelChoice {
  Kernel kernel = nullptr;   // Null if the standard does not allow the operation on the type.
  std::int64_t numbers = 1;  // How many the kernel counts in one element.
};

// The fastest kernel for this processor. All of them give the same bits. Pairs lie as C structures
// do if `is_padded`, and packed otherwise.
KernelChoice choose_kernel(PredefinedOp op, const PredefinedTraits& type, bool is_padded);

}  // namespace tagline
