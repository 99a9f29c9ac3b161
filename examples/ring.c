// A token goes round all ranks a few times and counts its hops.
//
//   mpicc ring.c -o ring && mpiexec -n 4 ./ring
#include <mpi.h>
#include <stdio.h>

enum { laps = 3, tag = 0 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;

  int hops = 0;
  for (int lap = 0; lap < laps; ++lap) {
    if (rank == 0) {
      // One call for both, since a lone rank is its own neighbour and a send may wait.
      const int sent = hops + 1;
      MPI_Sendrecv(&sent, 1, MPI_INT, next, tag, &hops, 1, MPI_INT, previous, tag, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    } else {
      MPI_Recv(&hops, 1, MPI_INT, previous, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      ++hops;
      MPI_Send(&hops, 1, MPI_INT, next, tag, MPI_COMM_WORLD);
    }
  }
  if (rank == 0) printf("The token is back at rank 0 after %d laps and %d hops\n", laps, hops);

  MPI_Finalize();
  return 0;
}
