// Who is the cause of the waiting in collectives.
#pragma once

#include "runtime/report/profile.hpp"

namespace tagline::report {

// A rank knows only which neighbour in the algorithm it waits for, and that one may be waiting for
// a third. This follows such chains to the ranks that came late, and adds the result to `waits`.
void find_causes(const std::vector<std::unique_ptr<CallSite>>& sites);

}  // namespace tagline::report
