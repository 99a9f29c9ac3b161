// Programs with known traffic and known delays. profile.sh and expectations.py find their lines by
// the comments.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>

#include "tests/support/scenario.h"

enum { delay_microseconds = 200000 };
static int rank;
static int size;
static int next;
static int previous;
static char out[1 << 20];
static char in[1 << 20];
static MPI_Status* const ignore = MPI_STATUS_IGNORE;

// NOLINTNEXTLINE(readability-identifier-naming): it is what a Fortran program calls.
void mpi_barrier_(const int* comm, int* error);

static void start(void) {
  int level = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
}

// Of an even number of ranks, half receive first, so that no send relies on buffering.
static int sends_in(int turn) { return turn % 2 == rank % 2; }

static void send_around(void) {
  MPI_Request requests[2];
  MPI_Message message;
  for (int turn = 0; turn < 2 * 3000; ++turn) {
    if (sends_in(turn)) {
      MPI_Send(out, 8, MPI_CHAR, next, 0, MPI_COMM_WORLD);  // send
    } else {
      MPI_Recv(in, 100, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, ignore);  // receive
    }
  }
  MPI_Send(out, 8, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 10; ++i) {
    MPI_Irecv(in, sizeof in, MPI_CHAR, next, 1, MPI_COMM_WORLD, &requests[0]);      // irecv
    MPI_Isend(out, 100 << i, MPI_CHAR, previous, 1, MPI_COMM_WORLD, &requests[1]);  // isend
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Recv_init(in, 5, MPI_INT, previous, 2, MPI_COMM_WORLD, &requests[0]);  // recv_init
  MPI_Ssend_init(out, 5, MPI_INT, next, 2, MPI_COMM_WORLD, &requests[1]);    // send_init
  for (int i = 0; i < 3; ++i) {
    MPI_Startall(2, requests);
    for (int is_over = 0; !is_over;) MPI_Testall(2, requests, &is_over, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Sendrecv_replace(in, sizeof in, MPI_CHAR, next, 3, previous, 3, MPI_COMM_WORLD, ignore);
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Bsend(out, 3, MPI_CHAR, next, 4, MPI_COMM_WORLD);
  MPI_Mprobe(previous, 4, MPI_COMM_WORLD, &message, ignore);
  MPI_Mrecv(in, 3, MPI_CHAR, &message, ignore);  // mrecv
}

static void use_window_and_file(const char* name, const char* path) {
  MPI_Win window;
  MPI_File file;
  MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_set_name(window, name);
  MPI_Win_fence(0, window);
  MPI_Put(out, 300, MPI_CHAR, next, 0, 300, MPI_CHAR, window);
  MPI_Get(out + 300, 50, MPI_CHAR, next, 300, 50, MPI_CHAR, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * 1000L, out, 1000, MPI_CHAR, ignore);
  MPI_File_read_at(file, rank * 1000L, in, 10, MPI_CHAR, ignore);
  MPI_File_close(&file);
}

// Its argument names the window.
static void traffic(char** arguments) {
  MPI_Comm reversed;
  int error = 0;
  start();
  const int world = MPI_Comm_toint(MPI_COMM_WORLD);
  send_around();
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  if (rank == 0) MPI_Send(out, 77, MPI_CHAR, 0, 0, reversed);
  if (rank == size - 1) MPI_Recv(in, 77, MPI_CHAR, size - 1, 0, reversed, ignore);
  MPI_Alltoall(out, 16, MPI_CHAR, in, 16, MPI_CHAR, reversed);  // alltoall
  mpi_barrier_(&world, &error);                                 // fortran
  use_window_and_file(arguments[0], "data");

  // The first message is sent in the pause, and received after it.
  for (int turn = 0; turn < 2; ++turn) {
    if (sends_in(turn)) {
      MPI_Pcontrol(0);
      MPI_Send(out, 1, MPI_CHAR, next, 9, MPI_COMM_WORLD);  // paused
      MPI_Pcontrol(1);
      MPI_Send(out, 2, MPI_CHAR, next, 9, MPI_COMM_WORLD);  // resumed
    } else {
      MPI_Recv(in, 2, MPI_CHAR, previous, 9, MPI_COMM_WORLD, ignore);  // first after the pause
      MPI_Recv(in, 2, MPI_CHAR, previous, 9, MPI_COMM_WORLD, ignore);  // second after the pause
    }
  }
  MPI_Finalize();
}

static void be_late(int late_rank) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == late_rank) usleep(delay_microseconds);
}

// For four ranks or more.
static void delays(char** unused) {
  (void)unused;
  MPI_Request request;
  MPI_Win window;
  start();
  MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  for (int i = 0; i < 3; ++i) {
    be_late(3);
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // allreduce
  }
  be_late(2);
  if (rank == 2) MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, ignore);  // wildcard
  if (rank == 2) MPI_Recv(in, sizeof in, MPI_CHAR, 1, 0, MPI_COMM_WORLD, ignore);
  if (rank == 1) MPI_Isend(out, sizeof out, MPI_CHAR, 2, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Wait(&request, ignore);  // late receiver
  be_late(3);
  MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);  // reduce
  be_late(1);
  MPI_Win_fence(0, window);  // fence
  MPI_Win_free(&window);
  be_late(2);
  MPI_Finalize();  // finalize
}

static void compute(int microseconds) { usleep(microseconds); }

static void exchange_halos(MPI_Comm grid) {
  MPI_Request requests[8];
  for (int side = 0; side < 4; ++side) {
    int from = 0;
    int to = 0;
    const int bytes = side < 2 ? 8000 : 2000;
    MPI_Cart_shift(grid, side / 2, side % 2 ? 1 : -1, &from, &to);
    MPI_Irecv(in + side * 8000L, bytes, MPI_CHAR, from, side, grid, &requests[side]);
    MPI_Isend(out, bytes, MPI_CHAR, to, side, grid, &requests[4 + side]);
  }
  MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

// A solver on a grid, for pages to look at. The arguments are the steps, the microseconds of one,
// and a name for a window and a file. The rank in the middle takes twice as long as the others.
static void solve(char** arguments) {
  const int steps = (int)strtol(arguments[0], NULL, 10);
  const int work = (int)strtol(arguments[1], NULL, 10);
  int sides[2] = {0, 0};
  MPI_Comm grid;
  start();
  MPI_Dims_create(size, 2, sides);
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, (int[]){0, 0}, 0, &grid);
  for (int step = 0; step < steps; ++step) {
    exchange_halos(grid);
    compute(rank == size / 2 ? 2 * work : work + work / 32 * (rank * 7 % 5));
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_MAX, grid);
  }
  if (arguments[2]) use_window_and_file(arguments[2], arguments[2]);
  MPI_Finalize();
}

static void* exchange_with_tag(void* tag) {
  char byte = 0;
  for (int i = 0; i < 500; ++i) {
    MPI_Sendrecv_replace(&byte, 1, MPI_CHAR, next, *(int*)tag, previous, *(int*)tag, MPI_COMM_WORLD,
                         ignore);
  }
  return NULL;
}

static void threads(char** unused) {
  (void)unused;
  pthread_t all[3];
  int tags[] = {0, 1, 2};
  start();
  for (int i = 0; i < 3; ++i) pthread_create(&all[i], NULL, exchange_with_tag, &tags[i]);
  for (int i = 0; i < 3; ++i) pthread_join(all[i], NULL);
  MPI_Finalize();
}

// Each rank makes 7 barriers. Then rank 0 waits for rank 1, which does as the argument says.
static void ending(char** arguments) {
  const char* how = arguments[0];
  start();
  for (int i = 0; i < 7; ++i) MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    usleep(delay_microseconds);
    if (strcmp(how, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 5);
    if (strcmp(how, "crash") == 0) raise(SIGSEGV);
    if (strcmp(how, "kill") == 0) raise(SIGKILL);
    if (strcmp(how, "compute") == 0 && fopen("computing", "w")) pause();
  }
  MPI_Recv(in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, ignore);  // never ends
}

static void terminated(char** unused) {
  (void)unused;
  start();
  raise(SIGTERM);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

static void session(char** unused) {
  (void)unused;
  MPI_Session own;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &own);
  MPI_Group_from_session_pset(own, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  for (int i = 0; i < 7; ++i) MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&own);
}

static void spawn(char** arguments) {
  MPI_Comm other;
  start();
  MPI_Comm_get_parent(&other);
  if (other == MPI_COMM_NULL) {
    MPI_Comm_spawn(arguments[0], (char*[]){"spawn", NULL}, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                   &other, MPI_ERRCODES_IGNORE);
    MPI_Send(out, 11, MPI_CHAR, 1, 0, other);
  } else if (rank == 1) {
    MPI_Recv(in, 11, MPI_CHAR, 0, 0, other, ignore);
  }
  MPI_Comm_disconnect(&other);
  MPI_Finalize();
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {
      {"traffic", traffic}, {"delays", delays},         {"threads", threads},
      {"ending", ending},   {"session", session},       {"spawn", spawn},
      {"solve", solve},     {"terminated", terminated}, {0}};
  return count < 2 ? 2 : run_scenario(scenarios, arguments);
}
