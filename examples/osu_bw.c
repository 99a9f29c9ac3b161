// One-way bandwidth, with the traffic and the columns of the OSU benchmark of this name. In each
// round rank 0 starts a window of sends, and rank 1 answers once it has received them all.
//
//   mpicc -O2 osu_bw.c -o osu_bw && mpiexec -n 2 ./osu_bw -m 1:64M
#include <mpi.h>

#include "benchmark.h"

enum { data_tag = 100, answer_tag = 101 };

static void send_window(const struct trial* trial, MPI_Request* requests) {
  for (int i = 0; i < trial->window; ++i) {
    MPI_Isend(trial->send_buffer, trial->bytes, MPI_CHAR, 1, data_tag, MPI_COMM_WORLD,
              &requests[i]);
  }
  MPI_Waitall(trial->window, requests, MPI_STATUSES_IGNORE);
  MPI_Recv(trial->receive_buffer, 1, MPI_CHAR, 1, answer_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// As in the original, all receives share one buffer. A program that reads its data must not do so.
static void receive_window(const struct trial* trial, MPI_Request* requests) {
  for (int i = 0; i < trial->window; ++i) {
    MPI_Irecv(trial->receive_buffer, trial->bytes, MPI_CHAR, 0, data_tag, MPI_COMM_WORLD,
              &requests[i]);
  }
  MPI_Waitall(trial->window, requests, MPI_STATUSES_IGNORE);
  MPI_Send(trial->send_buffer, 1, MPI_CHAR, 0, answer_tag, MPI_COMM_WORLD);
}

static double megabytes_per_second(const struct trial* trial) {
  MPI_Request* requests = allocate(trial->window * sizeof(MPI_Request));
  double start = 0;
  for (int round = -trial->rounds.warmup; round < trial->rounds.timed; ++round) {
    if (round == 0) start = MPI_Wtime();
    if (trial->rank == 0) {
      send_window(trial, requests);
    } else {
      receive_window(trial, requests);
    }
  }
  const double seconds = MPI_Wtime() - start;
  free(requests);
  return trial->bytes / 1e6 * trial->window * trial->rounds.timed / seconds;
}

int main(int argc, char** argv) {
  const struct benchmark bandwidth = {
      .title = "MPI bandwidth test",
      .column = "Bandwidth (MB/s)",
      .measure = megabytes_per_second,
      .small_rounds = {.warmup = 10, .timed = 100},
      .large_rounds = {.warmup = 2, .timed = 20},
      .window = 64,
  };
  return run_benchmark(&bandwidth, argc, argv);
}
