// A connection may break during UCX's handshake (wireup), as when a peer exits after MPI_Finalize
// just as this process answers it. Debian's build of UCX 1.13 then fails an assertion as it cancels
// the handshake's queued message. So that message is never shown to it, and its few bytes are lost.
#pragma once

struct uct_iface;

namespace tagline {

// For a new TCP interface.
void work_around_broken_wireup(uct_iface* interface);

}  // namespace tagline
