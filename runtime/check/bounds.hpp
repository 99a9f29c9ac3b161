// Whether a buffer is memory that the program has.
#pragma once

#include "runtime/check/finding.hpp"
#include "runtime/check/footprint.hpp"

namespace tagline::check {

// Accuses the call if the memory is not mapped for that use, or overruns a variable or heap block.
void check_bounds(const Footprint& footprint, bool is_written, Site& site);

// Null if it is all mapped for that use, and otherwise words such as "is not mapped".
const char* mapping_fault(const Footprint& footprint, bool is_written);

}  // namespace tagline::check
