// Writes a three-dimensional array of doubles to a new file with one collective call, reads it
// back, and times both. Each rank has a slab of the fastest axis, so the ranks' pieces interleave.
//
// Usage: array_file FILE [PLANES ROWS COLUMNS]; the default is 256 x 256 x 512, or 256 MiB.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"

enum { repetitions = 5 };

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static double median(double* seconds) {
  qsort(seconds, repetitions, sizeof *seconds, ascending);
  return seconds[repetitions / 2];
}

// The seconds from before the file is opened until every rank has closed it.
static double transfer(const char* path, int amode, MPI_Datatype slab, double* values, int count) {
  MPI_File file;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  MPI_File_open(MPI_COMM_WORLD, path, amode, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_DOUBLE, slab, "native", MPI_INFO_NULL);
  if (amode == MPI_MODE_RDONLY) {
    MPI_File_read_all(file, values, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
  } else {
    MPI_File_write_all(file, values, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
  }
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int sizes[3] = {256, 256, 512};
  for (int i = 0; i < 3 && argc == 5; ++i) sizes[i] = atoi(argv[2 + i]);
  const double elements = (double)sizes[0] * sizes[1] * sizes[2];
  if ((argc != 2 && argc != 5) || sizes[0] < 1 || sizes[1] < 1 || sizes[2] < ranks ||
      elements > 2e9) {
    if (rank == 0)
      fprintf(stderr,
              "Usage: array_file FILE [PLANES ROWS COLUMNS], with a column for each rank\n");
    MPI_Finalize();
    return 1;
  }

  const int starts[3] = {0, 0, (int)((long)sizes[2] * rank / ranks)};
  const int own[3] = {sizes[0], sizes[1], (int)((long)sizes[2] * (rank + 1) / ranks) - starts[2]};
  MPI_Datatype slab;
  MPI_Type_create_subarray(3, sizes, own, starts, MPI_ORDER_C, MPI_DOUBLE, &slab);
  MPI_Type_commit(&slab);

  // Each element holds its index in the whole array.
  const int count = own[0] * own[1] * own[2];
  const size_t bytes = count * sizeof(double);
  double* values = allocate(bytes);
  double* read = allocate(bytes);
  for (int i = 0; i < count; ++i) {
    const int row = i / own[2];
    values[i] = (double)row * sizes[2] + starts[2] + i % own[2];
  }

  double writing[repetitions], reading[repetitions];
  for (int i = 0; i < repetitions; ++i) {
    memset(read, 0xff, bytes);
    writing[i] =
        transfer(argv[1], MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY, slab, values, count);
    reading[i] = transfer(argv[1], MPI_MODE_RDONLY, slab, read, count);
    if (rank == 0) MPI_File_delete(argv[1], MPI_INFO_NULL);
    if (memcmp(read, values, bytes) != 0) {
      fprintf(stderr, "Rank %d read other values than it wrote\n", rank);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  if (rank == 0) {
    printf("%.0f elements intact; written in %.1f ms, read in %.1f ms\n", elements,
           1e3 * median(writing), 1e3 * median(reading));
  }

  free(values);
  free(read);
  MPI_Type_free(&slab);
  MPI_Finalize();
  return 0;
}
