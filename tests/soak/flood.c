// flood [MESSAGES], on 3 ranks: rank 0 sends rank 1 that many numbered messages, by default more
// than 2^32. Rank 2 stays outside MPI for five eighths of them, which is then over 2^31, and then
// sends a burst that does not fit rank 1's FIFO while that rank is outside MPI.
#include <inttypes.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { flooder, receiver, bystander };
enum { burst = 1000 };

static void send_numbers(uint64_t first, uint64_t end) {
  for (uint64_t number = first; number < end; ++number) {
    MPI_Send(&number, 1, MPI_UINT64_T, receiver, 0, MPI_COMM_WORLD);
  }
}

static void receive_numbers(int from, uint64_t first, uint64_t end) {
  for (uint64_t expected = first; expected < end; ++expected) {
    uint64_t number = 0;
    MPI_Recv(&number, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (number == expected) continue;
    fprintf(stderr, "flood: rank %d's message %" PRIu64 " holds %" PRIu64 "\n", from, expected,
            number);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void let_go_on(int rank) { MPI_Send(NULL, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD); }
static void await_turn(void) {
  MPI_Recv(NULL, 0, MPI_BYTE, receiver, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int count, char** arguments) {
  int rank = 0;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const uint64_t total = count > 1 ? strtoull(arguments[1], NULL, 10) : 4300000000;
  const uint64_t silence = total / 8 * 5;
  if (rank == flooder) {
    send_numbers(0, silence);
    await_turn();
    send_numbers(silence, total);
  } else if (rank == bystander) {
    const pid_t process = getpid();
    sigset_t call;
    sigemptyset(&call);
    sigaddset(&call, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &call, NULL);
    MPI_Ssend(&process, sizeof process, MPI_BYTE, receiver, 0, MPI_COMM_WORLD);
    while (sigwaitinfo(&call, NULL) < 0) {
    }
    send_numbers(1, burst);
  } else if (rank == receiver) {
    pid_t process = 0;
    MPI_Recv(&process, sizeof process, MPI_BYTE, bystander, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    receive_numbers(flooder, 0, silence);
    kill(process, SIGUSR2);
    usleep(500000);
    receive_numbers(bystander, 1, burst);
    let_go_on(flooder);
    receive_numbers(flooder, silence, total);
    printf("%" PRIu64 " messages arrived in order\n", total);
  }
  return MPI_Finalize();
}
