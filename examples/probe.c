// Rank 0 receives messages whose sender, tag and length it does not know beforehand. MPI_Probe
// tells it all three, so it can allocate exactly the room that each one needs.
//
//   mpicc probe.c -o probe && mpiexec -n 4 ./probe
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "allocate.h"

static void send_numbers(int rank) {
  const int count = 1000 * rank;
  int* numbers = allocate(count * sizeof *numbers);
  for (int i = 0; i < count; ++i) numbers[i] = i + 1;
  MPI_Send(numbers, count, MPI_INT, 0, 10 + rank, MPI_COMM_WORLD);
  free(numbers);
}

static void receive_numbers(void) {
  MPI_Status status;
  int count;
  MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);

  // Naming the source and the tag makes this receive take the message that was probed.
  int* numbers = allocate(count * sizeof *numbers);
  MPI_Recv(numbers, count, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);

  long long sum = 0;
  for (int i = 0; i < count; ++i) sum += numbers[i];
  printf("Rank %d sent %d numbers with tag %d; their sum is %lld\n", status.MPI_SOURCE, count,
         status.MPI_TAG, sum);
  free(numbers);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  if (size < 2) {
    fprintf(stderr, "probe needs at least 2 ranks\n");
  } else if (rank == 0) {
    for (int sender = 1; sender < size; ++sender) receive_numbers();
  } else {
    send_numbers(rank);
  }

  MPI_Finalize();
  return size < 2;
}
