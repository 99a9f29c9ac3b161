// Making a communicator in a call that only its own members take part in.
#pragma once

#include <string_view>

#include "runtime/comm/comm.hpp"

namespace tagline::construct {

// Collective over `group`, which holds this process. `occasion` tells the call from those that
// other threads may be making at the same time, and is the same on all ranks.
// It fails if a `parent` is revoked meanwhile.
Ref<Comm> from_group(Services& services, const Group& group, std::string_view occasion,
                     const Comm* parent = nullptr);

// MPI_Comm_create_group. Null if this process is no member.
Ref<Comm> from_subgroup(Comm& parent, const Group& group, int tag);

}  // namespace tagline::construct
