// Every rank says who and where it is.
//
//   mpicc hello_world.c -o hello_world && mpiexec -n 4 ./hello_world
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size, host_length;
  char host[MPI_MAX_PROCESSOR_NAME];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Get_processor_name(host, &host_length);
  printf("Hello from rank %d of %d on %s\n", rank, size, host);

  MPI_Finalize();
  return 0;
}
