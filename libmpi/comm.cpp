// What a communicator says about itself.
#include "libmpi/support/comm_arguments.hpp"

using namespace tagline;

int PMPI_Comm_rank(MPI_Comm comm, int* rank) {
  return guarded("MPI_Comm_rank", comm, [&](Comm& c) { arg::out(rank, "rank") = c.rank(); });
}
PROFILING_ALIAS(MPI_Comm_rank);

int PMPI_Comm_size(MPI_Comm comm, int* size) {
  return guarded("MPI_Comm_size", comm, [&](Comm& c) { arg::out(size, "size") = c.size(); });
}
PROFILING_ALIAS(MPI_Comm_size);
