// One step of mixed traffic. Every byte that a call reports as received is checked.
#pragma once

#include <mpi.h>

#include <cstdint>

// Collective, with the same seed on all ranks. False if a death or a revocation has stopped it
// here. `may_revoke` lets it revoke the communicator for no reason.
bool take_traffic_step(MPI_Comm comm, std::uint64_t seed, bool may_revoke);

// True for MPI_SUCCESS, and false for the errors of ULFM. Any other ends the job.
bool is_success(int code);
