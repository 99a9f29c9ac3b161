// Splitting a communicator by what its ranks share (MPI 5.0, 7.4.2). Each of these takes the same
// exchange as a plain split, so ranks that pass MPI_UNDEFINED can take part with one.
#pragma once

#include <string>
#include <string_view>

#include "runtime/comm/comm.hpp"

namespace tagline::construct {

Ref<Comm> split_by_host(Comm& comm, int key);

// Null for an unknown type, and where the process is not bound within one resource of it.
Ref<Comm> split_by_resource(Comm& comm, std::string_view type, int key);

// By the largest resource that holds fewer ranks than `comm`, whose type it stores. Null if there
// is none.
Ref<Comm> split_by_next_level(Comm& comm, int key, std::string& type);

}  // namespace tagline::construct
