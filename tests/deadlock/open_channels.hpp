#pragma once

#include <mpi.h>

// Has all ranks send each other so much that their longer messages then go through channels.
inline void open_channels() {
  int ranks = 0;
  int own = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  char data[4096] = {};
  for (int step = 0; step < 16 * ranks; ++step) {
    MPI_Sendrecv_replace(data, sizeof data, MPI_CHAR, (own + step) % ranks, 0,
                         (own + ranks - step % ranks) % ranks, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}
