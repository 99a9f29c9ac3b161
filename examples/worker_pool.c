// A pool of workers that finishes its work although some of them die. Rank 0 hands out ranges in
// which to count primes, and gives a dead worker's range to another. The arguments name ranks that
// kill themselves in the middle of a task, to show that.
//
//   mpicc worker_pool.c -o worker_pool && mpiexec --with-ft ulfm -n 5 ./worker_pool 2 3
#include <mpi-ext.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "allocate.h"

enum { tasks = 100, range = 10000, no_task = -1 };

static int count_primes(int task) {
  int primes = 0;
  for (int number = task * range; number < (task + 1) * range; ++number) {
    int divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0) ++divisor;
    primes += number > 1 && divisor * divisor > number;
  }
  return primes;
}

static void work(int dies) {
  for (int task = 0;
       MPI_Recv(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) == MPI_SUCCESS;) {
    const int primes = count_primes(task);
    if (dies) raise(SIGKILL);
    MPI_Send(&primes, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
}

struct worker {
  int task;
  int primes;
  int is_dead;
};

static int lead(int size) {
  struct worker* workers = allocate(size * sizeof *workers);
  MPI_Request* results = allocate(size * sizeof(MPI_Request));
  for (int rank = 0; rank < size; ++rank) {
    workers[rank] = (struct worker){no_task, 0, 0};
    results[rank] = MPI_REQUEST_NULL;
  }
  int waiting[tasks];
  int left = tasks;
  for (int task = 0; task < tasks; ++task) waiting[task] = task;

  int primes = 0;
  int deaths = 0;
  for (int rank = 0; rank != MPI_UNDEFINED;) {
    for (int idle = 1; idle < size && left > 0; ++idle) {
      struct worker* worker = &workers[idle];
      if (worker->is_dead || worker->task != no_task) continue;
      worker->task = waiting[--left];
      // If this send fails, so does the receive.
      MPI_Send(&worker->task, 1, MPI_INT, idle, 0, MPI_COMM_WORLD);
      MPI_Irecv(&worker->primes, 1, MPI_INT, idle, 0, MPI_COMM_WORLD, &results[idle]);
    }

    const int code = MPI_Waitany(size, results, &rank, MPI_STATUS_IGNORE);
    if (rank == MPI_UNDEFINED) continue;
    if (code == MPI_SUCCESS) {
      primes += workers[rank].primes;
    } else {
      waiting[left++] = workers[rank].task;
      workers[rank].is_dead = 1;
      ++deaths;
    }
    workers[rank].task = no_task;
  }

  // That ends the workers' receives.
  MPIX_Comm_revoke(MPI_COMM_WORLD);
  free(results);
  free(workers);
  if (left > 0) {
    fprintf(stderr, "No worker is left, and %d tasks are\n", left);
    return 1;
  }
  printf("There are %d primes below %d; %d of %d workers died\n", primes, tasks * range, deaths,
         size - 1);
  return 0;
}

int main(int argc, char** argv) {
  int rank;
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

  int dies = 0;
  for (int i = 1; i < argc; ++i) dies |= strtol(argv[i], NULL, 10) == rank;
  const int status = rank == 0 ? lead(size) : 0;
  if (rank > 0) work(dies);
  MPI_Finalize();
  return status;
}
