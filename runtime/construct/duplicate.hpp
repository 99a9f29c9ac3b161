// Making a communicator with the same groups as another.
#pragma once

#include "runtime/comm/comm.hpp"

namespace tagline::construct {

// Collective. The copy has new contexts and nothing else of the original, which suits a window or
// a file that needs traffic of its own.
Ref<Comm> private_copy(Comm& comm);

struct PendingCopy {
  Ref<Comm> comm;  // It can be used once the request is complete.
  Ref<Request> request;
};

// The nonblocking form.
PendingCopy start_private_copy(Comm& comm);

}  // namespace tagline::construct
