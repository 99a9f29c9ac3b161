// What the calls that make communicators share.
#pragma once

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/info_arguments.hpp"

namespace tagline {

// Keeps the hints that the standard defines for communicators, beside those that it already has.
void add_hints(Comm& comm, const Info* hints);
// Every hint in effect, with the defaults.
Ref<Info> hints_in_effect(const Comm& comm);

// The frame of a call that makes a communicator from another. `make_from` takes the parent and
// gives the new one or null. The new one inherits the parent's error handler.
template <class Make>
int make_comm(const MpiFunction& call, MPI_Comm parent, MPI_Comm* newcomm, const Make& make_from) {
  return guarded(call, parent, [&](Comm& c) {
    arg::out(newcomm, "the new communicator") = MPI_COMM_NULL;
    const Ref<Comm> made = make_from(c);
    if (made) made->error_handler = c.error_handler;
    *newcomm = Handles<Comm>::publish_or_null(made);
  });
}

}  // namespace tagline
