/* Latency and bandwidth between the device memory of two ranks, each on the GPU of its number.
 * Link it with -l:libcuda.so.1. It aborts the job on wrong data. */
#include <mpi.h>
#include <stdio.h>

int cuInit(unsigned flags);
int cuDeviceGetCount(int* count);
int cuDevicePrimaryCtxRetain(void** context, int device);
int cuCtxSetCurrent(void* context);
int cuCtxSynchronize(void);
int cuMemAlloc_v2(char** memory, size_t bytes);
int cuMemcpy(void* to, const void* from, size_t bytes);

enum { LONGEST = 16 << 20, WINDOW = 16 };

static int rank;
static char* buffer;

static void require(int ok, const char* problem) {
  if (ok) return;
  fprintf(stderr, "gpu: %s\n", problem);
  MPI_Abort(MPI_COMM_WORLD, 3);
}

/* Rank 0 sends so many messages, and gets an answer of that length. */
static void exchange(int messages, int bytes, int answer) {
  MPI_Request requests[WINDOW];
  MPI_Status statuses[WINDOW];
  for (int i = 0; i < messages; ++i) {
    char* part = buffer + (size_t)i * LONGEST;
    if (rank == 0) MPI_Isend(part, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    if (rank == 1) MPI_Irecv(part, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Waitall(messages, requests, statuses);
  if (rank == 0) MPI_Recv(buffer, answer, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(buffer, answer, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static double seconds_for(int messages, int bytes, int answer) {
  static char stamp;
  const int rounds = bytes < (1 << 20) ? 200 : 10;
  ++stamp;
  require(rank != 0 || (!cuMemcpy(buffer + bytes - 1, &stamp, 1) && !cuCtxSynchronize()),
          "the driver cannot copy");
  for (int round = 0; round < rounds; ++round) exchange(messages, bytes, answer);
  const double start = MPI_Wtime();
  for (int round = 0; round < rounds; ++round) exchange(messages, bytes, answer);
  const double seconds = (MPI_Wtime() - start) / rounds;
  char last = 0;
  require(!cuMemcpy(&last, buffer + bytes - 1, 1) && last == stamp, "wrong data");
  return seconds;
}

int main(int argc, char** argv) {
  int size = 0;
  int devices = 0;
  void* context = NULL;
  const int has_driver = !cuInit(0) && !cuDeviceGetCount(&devices) && devices > 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  require(size == 2, "it takes two ranks");
  require(has_driver && !cuDevicePrimaryCtxRetain(&context, rank % devices) &&
              !cuCtxSetCurrent(context) && !cuMemAlloc_v2(&buffer, (size_t)WINDOW * LONGEST),
          "there is no GPU with 256 MiB free");
  if (rank == 0) printf("%10s %14s %16s\n", "bytes", "latency in us", "bandwidth in GB/s");
  for (int bytes = 8; bytes <= LONGEST; bytes *= 8) {
    const double latency = seconds_for(1, bytes, bytes) / 2;
    const double bandwidth = (double)WINDOW * bytes / seconds_for(WINDOW, bytes, 0);
    if (rank == 0) printf("%10d %14.2f %16.3f\n", bytes, latency * 1e6, bandwidth / 1e9);
  }
  MPI_Finalize();
  return 0;
}
