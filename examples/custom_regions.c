// An object of 64 separate buffers travels as one message, because a custom datatype names them as
// regions. The program times that against copying them into one buffer, and out again.
//
//   mpicc -O2 custom_regions.c -o custom_regions && mpiexec -n 2 ./custom_regions
#include <mpi-ext.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"

enum { rows = 64, row_bytes = 128 * 1024, rounds = 40 };

static MPI_Datatype rows_type;
static char* staging;

// The buffer of a send or receive is an array of pointers to rows, and the count is its length.
static int count_rows(void* state, void* object, MPI_Count count, MPI_Count* regions) {
  (void)state, (void)object;
  *regions = count;
  return MPI_SUCCESS;
}

static int list_rows(void* state, void* object, MPI_Count count, MPI_Count regions, void* bases[],
                     MPI_Count lengths[], MPI_Datatype types[]) {
  (void)state, (void)count;
  for (MPI_Count i = 0; i < regions; ++i) {
    bases[i] = ((char**)object)[i];
    lengths[i] = row_bytes;
    types[i] = MPI_BYTE;
  }
  return MPI_SUCCESS;
}

static void move_by_regions(char** object, int is_sender, int peer) {
  if (is_sender) {
    MPI_Send(object, rows, rows_type, peer, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(object, rows, rows_type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

static void move_by_copying(char** object, int is_sender, int peer) {
  if (is_sender) {
    for (size_t i = 0; i < rows; ++i) memcpy(staging + i * row_bytes, object[i], row_bytes);
    MPI_Send(staging, rows * row_bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(staging, rows * row_bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (size_t i = 0; i < rows; ++i) memcpy(object[i], staging + i * row_bytes, row_bytes);
  }
}

// Plays ping-pong with an object that starts on rank 0. The first round is not timed.
static void measure(const char* name, void (*move)(char**, int, int), int rank) {
  char* object[rows];
  for (int i = 0; i < rows; ++i) object[i] = memset(allocate(row_bytes), rank ? 0 : i, row_bytes);

  double start = 0;
  for (int round = 0; round <= rounds; ++round) {
    if (round == 1) start = MPI_Wtime();
    move(object, rank == 0, 1 - rank);
    move(object, rank == 1, 1 - rank);
  }
  const double microseconds = (MPI_Wtime() - start) / (2 * rounds) * 1e6;

  int intact = 0;
  for (int i = 0; i < rows; ++i) {
    intact += object[i][0] == i && memcmp(object[i], object[i] + 1, row_bytes - 1) == 0;
    free(object[i]);
  }
  if (rank == 1) printf("By %s: %d rows intact, %.0f us each way\n", name, intact, microseconds);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  if (size == 2) {
    MPIX_Type_create_custom(NULL, NULL, NULL, NULL, NULL, count_rows, list_rows, NULL, 0,
                            &rows_type);
    staging = allocate(rows * row_bytes);
    measure("regions", move_by_regions, rank);
    measure("copying", move_by_copying, rank);
    free(staging);
    MPI_Type_free(&rows_type);
  } else if (rank == 0) {
    fprintf(stderr, "custom_regions needs exactly 2 ranks\n");
  }

  MPI_Finalize();
  return size != 2;
}
