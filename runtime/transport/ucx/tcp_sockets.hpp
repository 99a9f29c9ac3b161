// UCX's TCP sockets, in a job that outlives its ranks. A receive that a death has cut short gives
// its buffer back to the program, and UCX cannot be told of that. So the rest must never arrive.
#pragma once

#include <vector>

#include "runtime/transport/interfaces.hpp"

namespace tagline {

// While this is on, the kernel drops what a dying process has not sent, instead of sending it on
// for minutes. It must be on before the worker is made.
void reset_tcp_at_death(bool is_on);

// UCX crashes if it learns of a broken connection by sending: it completes a long message twice, or
// destroys an endpoint that it is connecting. From now on such a send seems to work, and the next
// read fails.
void work_around_broken_sends();

// For each socket that UCX opens. Any thread may call it.
void note_ucx_socket(int socket) noexcept;

// For hosts that are lost, whose processes may yet be alive.
void shut_tcp_sockets_to(const std::vector<IpAddress>& hosts);

}  // namespace tagline
