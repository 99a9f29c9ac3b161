// Joining two groups into an intercommunicator, and merging one.
#pragma once

#include <string_view>

#include "runtime/base/function_ref.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::construct {

// The leaders of the two groups talk over a "bridge", a communicator of just the two of them.
// These make one, and are called by both leaders.
Ref<Comm> bridge_to(const Comm& local, ProcessId remote_leader, std::string_view occasion,
                    const Comm* through = nullptr);
Ref<Comm> bridge_through(const Comm& peer, int remote_leader, int tag);

// Collective over both groups. Only the leader calls `make_bridge`, and its error is its whole
// group's.
Ref<Comm> join_groups(Comm& local, int leader, FunctionRef<Ref<Comm>()> make_bridge);

Ref<Comm> merge(Comm& inter, bool is_high);

}  // namespace tagline::construct
