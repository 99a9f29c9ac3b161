// Starts, reduces and finishes. Prints the number of ranks, the sum of their numbers, and a rank's
// mean share of resident memory (PSS) in KiB.
#include <mpi.h>
#include <stdio.h>

static long resident_share(void) {
  long kibibytes = -1;
  char line[256];
  FILE* file = fopen("/proc/self/smaps_rollup", "r");
  while (file && kibibytes < 0 && fgets(line, sizeof line, file)) {
    sscanf(line, "Pss: %ld", &kibibytes);
  }
  if (file) fclose(file);
  return kibibytes;
}

int main(int count, char** arguments) {
  int rank = 0;
  int size = 0;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int sum = 0;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  long memory = resident_share();
  MPI_Allreduce(MPI_IN_PLACE, &memory, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks, sum %d, %ld KiB each\n", size, sum, memory / size);
  return MPI_Finalize();
}
