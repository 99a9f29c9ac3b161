// Programs that fail. failures.sh finds their lines by the comments.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "tests/support/scenario.h"

static int rank;

static void bad_rank(char** unused) {
  (void)unused;
  MPI_Send(&rank, 1, MPI_INT, 5, 0, MPI_COMM_WORLD);  // bad rank
}

// Memory that ends after `bytes`.
static char* guarded_memory(size_t bytes) {
  const size_t gap = 1 << 22;
  char* memory = mmap(NULL, bytes + gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(memory, bytes, PROT_READ | PROT_WRITE) == 0);
  return memory;
}

static void* write_nowhere(void* unused) {
  *guarded_memory(0) = 1;  // wild store
  return unused;
}

static void outside(char** unused) { write_nowhere((void*)unused); }  // outer frame

static void threads(char** unused) {
  pthread_t all[4];
  for (int i = 0; i < 4; ++i) pthread_create(&all[i], NULL, write_nowhere, (void*)unused);
  pthread_join(all[0], NULL);
}

static void short_buffer(char** unused) {
  (void)unused;
  enum { claimed = 100000, real = 65536 };
  MPI_Request request;
  if (rank == 0) {
    MPI_Send(guarded_memory(1 << 20), claimed, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Irecv(guarded_memory(real), claimed, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // short buffer
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

// After so many calls, a short send takes the fast path.
static void fast_path(char** unused) {
  (void)unused;
  char byte = 0;
  for (int i = 0; i < 2000; ++i) {
    MPI_Sendrecv_replace(&byte, 1, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
  }
  if (rank == 0) MPI_Send(guarded_memory(0), 8, MPI_CHAR, 1, 0, MPI_COMM_WORLD);  // fast path
  MPI_Barrier(MPI_COMM_WORLD);
}

static int descend(int depth) {
  volatile char frame[1000] = {0};
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void overflow(char** unused) {
  (void)unused;
  descend(0);
}

// The allocator aborts while it holds its lock.
static void double_free(char** unused) {
  (void)unused;
  void* volatile block = malloc(20000);
  void* volatile next = malloc(20000);
  free(block);
  free(block);  // NOLINT(clang-analyzer-unix.Malloc) // second free
  free(next);
}

static void forked(char** unused) {
  int status = 0;
  if (fork() == 0) write_nowhere((void*)unused);
  CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static void leave_with_7(int unused) {
  (void)unused;
  _exit(7);
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {
      {"bad_rank", bad_rank},         {"outside", outside},     {"threads", threads},
      {"short_buffer", short_buffer}, {"fast_path", fast_path}, {"overflow", overflow},
      {"double_free", double_free},   {"forked", forked},       {0}};
  if (count > 2) signal(SIGSEGV, leave_with_7);
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  run_scenario(scenarios, arguments);
  return MPI_Finalize();
}
