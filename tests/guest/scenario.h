/* What the programs of these tests share. Each scenario starts and ends MPI itself. */
#pragma once

#include "tests/support/scenario.h"

static int rank;

static inline void start(void) {
  int level = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

/* Between two ranks, by each protocol. */
static inline void talk(MPI_Comm comm) {
  static char data[1 << 20];
  for (int bytes = 1; bytes <= (int)sizeof data; bytes *= 4) {
    memset(data, rank, bytes);
    MPI_Sendrecv_replace(data, bytes, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
    CHECK(data[bytes - 1] == 1 - rank);
  }
}

static inline void start_and_talk(void) {
  start();
  talk(MPI_COMM_WORLD);
}
