// A small but complete MPI program, which frees all that it makes. Rank 0 prints "N ranks agree".
//
// client hoard    rank 1 first receives thousands of messages, the last one first
// client session  a session is open from before MPI_Init
// client shared   ranks that can share memory make a shared window
// client linger   at the end, rank 0 prints "waiting" and reads its standard input to the end
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { part = 1000 };  // Integers. That is too long for a slot of the shared-memory ring.

static int rank;
static int size;

static void expect(int got, int wanted) {
  if (got == wanted) return;
  fprintf(stderr, "client: rank %d got %d, not %d\n", rank, got, wanted);
  MPI_Abort(MPI_COMM_WORLD, 99);
}

static void hoard(void) {
  enum { messages = 5000 };
  int data[part] = {0};
  for (int tag = 0; rank == 0 && tag < messages; ++tag) {
    data[0] = tag;
    MPI_Send(data, part, MPI_INT, 1, tag, MPI_COMM_WORLD);
  }
  for (int tag = messages - 1; rank == 1 && tag >= 0; --tag) {
    MPI_Recv(data, part, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(data[0], tag);
  }
}

// A long strided message to the next rank, and a short one to each. The arrays are static so that,
// under a limit on memory, it is always the library that runs short and never this program.
static void exchange(MPI_Comm comm) {
  enum { count = 100 * part };
  static int sent[2 * count];
  static int received[count];
  for (int i = 0; i < 2 * count; ++i) sent[i] = rank + i;
  MPI_Datatype type;
  MPI_Type_vector(count, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  const int previous = (rank + size - 1) % size;
  MPI_Sendrecv(sent, 1, type, (rank + 1) % size, 0, received, count, MPI_INT, previous, 0, comm,
               MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
  for (int i = 0; i < count; ++i) expect(received[i], previous + 2 * i);
  MPI_Alltoall(sent, part, MPI_INT, received, part, MPI_INT, comm);
  for (int i = 0; i < size * part; ++i) expect(received[i], i / part + rank * part + i % part);
}

// Often enough for the communicator to get a shared-memory segment.
static void reduce(MPI_Comm comm) {
  for (int round = 0; round < 20; ++round) {
    int sum = 0;
    MPI_Allreduce(&round, &sum, 1, MPI_INT, MPI_SUM, comm);
    expect(sum, round * size);
  }
}

static void use_window(MPI_Comm comm) {
  int* base = NULL;
  MPI_Win window;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  expect(*base, (rank + size - 1) % size);
  MPI_Win_free(&window);
}

static void use_shared_window(MPI_Comm comm) {
  int* base = NULL;
  int place = 0;
  MPI_Comm neighbours;
  MPI_Win window;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
  MPI_Comm_rank(neighbours, &place);
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, neighbours, &base, &window);
  *base = place;
  MPI_Win_fence(0, window);
  expect(base[-place], 0);
  MPI_Win_free(&window);
  MPI_Comm_free(&neighbours);
}

static void use_file(MPI_Comm comm) {
  MPI_File file;
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(comm, "client.data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  int value = -1;
  MPI_File_read_at_all(file, (MPI_Offset)sizeof(int) * rank, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
  expect(value, rank);
  MPI_File_close(&file);
}

int main(int count, char** arguments) {
  const char* mode = count > 1 ? arguments[1] : "";
  MPI_Session session = MPI_SESSION_NULL;
  if (strcmp(mode, "session") == 0) MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  int provided = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (strcmp(mode, "hoard") == 0) hoard();
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  exchange(comm);
  reduce(comm);
  use_window(comm);
  if (strcmp(mode, "shared") == 0) use_shared_window(comm);
  use_file(comm);
  if (rank == 0) printf("%d ranks agree\n", size);
  if (rank == 0 && strcmp(mode, "linger") == 0) {
    puts("waiting");
    fflush(stdout);
    while (getchar() != EOF) {
    }
  }
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  if (session != MPI_SESSION_NULL) MPI_Session_finalize(&session);
  return MPI_Finalize();
}
