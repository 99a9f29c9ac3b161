/* The last rank dies, and the others print the sum of their ranks and the three error classes. */
#include <mpi-ext.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

int main(void) {
  int rank;
  int size;
  int sum;
  MPI_Comm shrunk;
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == size - 1) raise(SIGKILL);

  MPI_Request request;
  MPI_Irecv(&sum, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  const int pending = MPI_Wait(&request, MPI_STATUS_IGNORE);
  int flag = 1;
  const int failed = MPIX_Comm_agree(MPI_COMM_WORLD, &flag);
  MPIX_Comm_revoke(MPI_COMM_WORLD);
  const int revoked = MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (failed != MPIX_ERR_PROC_FAILED || pending != MPIX_ERR_PROC_FAILED_PENDING ||
      revoked != MPIX_ERR_REVOKED)
    MPI_Abort(MPI_COMM_WORLD, 99);

  MPIX_Comm_shrink(MPI_COMM_WORLD, &shrunk);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, shrunk);
  printf("%d %d %d %d\n", sum, failed, pending, revoked);
  MPI_Comm_free(&shrunk);
  return MPI_Finalize();
}
