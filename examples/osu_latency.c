// Latency, with the traffic and the columns of the OSU benchmark of this name. Two ranks pass a
// message back and forth, and the figure is half of the mean round trip.
//
//   mpicc -O2 osu_latency.c -o osu_latency && mpiexec -n 2 ./osu_latency
#include <mpi.h>

#include "benchmark.h"

enum { tag = 1 };

static void send_to(int peer, const struct trial* trial) {
  MPI_Send(trial->send_buffer, trial->bytes, MPI_CHAR, peer, tag, MPI_COMM_WORLD);
}

static void receive_from(int peer, const struct trial* trial) {
  MPI_Recv(trial->receive_buffer, trial->bytes, MPI_CHAR, peer, tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
}

static double microseconds_one_way(const struct trial* trial) {
  double start = 0;
  for (int round = -trial->rounds.warmup; round < trial->rounds.timed; ++round) {
    if (round == 0) start = MPI_Wtime();
    if (trial->rank == 0) {
      send_to(1, trial);
      receive_from(1, trial);
    } else {
      receive_from(0, trial);
      send_to(0, trial);
    }
  }
  return (MPI_Wtime() - start) * 1e6 / (2.0 * trial->rounds.timed);
}

int main(int argc, char** argv) {
  const struct benchmark latency = {
      .title = "MPI latency test",
      .column = "Latency (us)",
      .measure = microseconds_one_way,
      .small_rounds = {.warmup = 100, .timed = 10000},
      .large_rounds = {.warmup = 10, .timed = 1000},
  };
  return run_benchmark(&latency, argc, argv);
}
