// The arguments of point-to-point calls.
#pragma once

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/observe/announce.hpp"
#include "runtime/p2p/parts.hpp"

namespace tagline::arg {

[[gnu::always_inline]] inline p2p::Outgoing outgoing(const Comm& comm, const void* buf,
                                                     MPI_Count elements, MPI_Datatype type,
                                                     int dest, int tag) {
  return {message_buffer(buf, elements, type), destination(comm, dest), send_tag(tag)};
}

[[gnu::always_inline]] inline p2p::Incoming incoming(const Comm& comm, void* buf,
                                                     MPI_Count elements, MPI_Datatype type,
                                                     int from, int tag) {
  return {message_buffer(buf, elements, type), source(comm, from), receive_tag(tag)};
}

}  // namespace tagline::arg
