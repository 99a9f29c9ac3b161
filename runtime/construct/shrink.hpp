// Making a communicator of the survivors of another.
#pragma once

#include "runtime/construct/duplicate.hpp"

namespace tagline::construct {

// Collective over the survivors, and it works whatever damage the communicator has. The new one
// gets its ranks when the request is collected.
PendingCopy start_shrink(Comm& comm);

}  // namespace tagline::construct
