#ifndef EXAMPLES_ALLOCATE_H
#define EXAMPLES_ALLOCATE_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// Page-aligned memory, to be given to free(). Ends the job if there is none.
static inline void* allocate(size_t bytes) {
  void* memory = NULL;
  if (posix_memalign(&memory, 4096, bytes) != 0) {
    fprintf(stderr, "cannot allocate %zu bytes\n", bytes);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return memory;
}

#endif
