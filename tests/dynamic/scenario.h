/* What the programs of the tests for dynamic processes share. */
#pragma once

#include "tests/support/scenario.h"

enum { long_count = 1 << 18 };

static char* program;

static inline int rank_in(MPI_Comm comm) {
  int rank = -1;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

static inline int size_of(MPI_Comm comm) {
  int size = -1;
  MPI_Comm_size(comm, &size);
  return size;
}

static inline int class_of(int code) {
  int error_class = -1;
  MPI_Error_class(code, &error_class);
  return error_class;
}

static inline MPI_Comm parent(void) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_get_parent(&comm);
  return comm;
}

/* From a list of keys and values that ends in a null. */
static inline MPI_Info info_of(char** pairs) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  for (; pairs[0]; pairs += 2) MPI_Info_set(info, pairs[0], pairs[1]);
  return info;
}

/* More of this program, for the scenario in `arguments`. */
static inline MPI_Comm spawn(MPI_Comm comm, int count, char** arguments) {
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_spawn(program, arguments, count, MPI_INFO_NULL, size_of(comm) - 1, comm, &children,
                 MPI_ERRCODES_IGNORE);
  return children;
}

static inline void use_messages(MPI_Comm comm) {
  static int out[long_count];
  static int in[long_count];
  const int rank = rank_in(comm);
  const int size = size_of(comm);
  const int before = (rank + size - 1) % size;
  out[long_count - 1] = rank;
  MPI_Sendrecv(out, long_count, MPI_INT, (rank + 1) % size, 0, in, long_count, MPI_INT,
               MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
  CHECK(in[long_count - 1] == before);
  /* Enough of them for the communicator to get shared memory. */
  for (int turn = 0; turn < 24; ++turn) {
    const int own = rank + turn;
    int sum = 0;
    MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, comm);
    CHECK(sum == size * (size - 1) / 2 + size * turn);
  }
}

static inline void use_window(MPI_Comm comm) {
  int* count = NULL;
  const int one = 1;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(sizeof *count, sizeof *count, MPI_INFO_NULL, comm, &count, &window);
  *count = 0;
  MPI_Win_fence(0, window);
  for (int target = 0; target < size_of(comm); ++target) {
    MPI_Accumulate(&one, 1, MPI_INT, target, 0, 1, MPI_INT, MPI_SUM, window);
  }
  MPI_Win_fence(0, window);
  CHECK(*count == size_of(comm));
  MPI_Win_free(&window);
}

static inline void use_file(MPI_Comm comm) {
  const int rank = rank_in(comm);
  const int next = (rank + 1) % size_of(comm);
  int found = -1;
  MPI_File file = MPI_FILE_NULL;
  CHECK(MPI_File_open(comm, "ranks", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                      MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_File_read_at_all(file, next * (MPI_Offset)sizeof found, &found, 1, MPI_INT,
                       MPI_STATUS_IGNORE);
  CHECK(found == next);
  MPI_File_close(&file);
}

/* Collectives on an intercommunicator, and everything on its two groups together. */
static inline void use_all(MPI_Comm inter) {
  const int one = 1;
  int others = 0;
  int counted = 0;
  MPI_Comm_remote_size(inter, &others);
  MPI_Allreduce(&one, &counted, 1, MPI_INT, MPI_SUM, inter);
  CHECK(counted == others);
  MPI_Comm all = MPI_COMM_NULL;
  MPI_Intercomm_merge(inter, 0, &all);
  CHECK(size_of(all) == size_of(inter) + others);
  use_messages(all);
  use_window(all);
  use_file(all);
  MPI_Comm_free(&all);
}

static inline int run_scenario_in_mpi(const struct scenario* scenarios, char** arguments) {
  int level = 0;
  program = arguments[0];
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
  run_scenario(scenarios, arguments);
  MPI_Finalize();
  return 0;
}
