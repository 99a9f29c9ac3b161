// checks CASE [faulty]: a program for each finding of --check, and without "faulty" its corrected
// twin. All run on two ranks, unless checks.sh says three.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int faulty;
static int rank;
static int data[64];
static int other[64];

// Messages.

static void signature(void) {
  MPI_Datatype type = faulty ? MPI_FLOAT : MPI_INT;
  if (rank == 0) MPI_Send(data, 4, MPI_INT, 1, 7, WORLD);       // send ints
  if (rank == 1) MPI_Recv(data, 9, type, 0, 7, WORLD, IGNORE);  // take ints
}

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){first, second},
                         &type);
  MPI_Type_commit(&type);
  return type;
}

// The receive's type is built otherwise, and the message ends within it.
static void mixed_signature(void) {
  MPI_Datatype pair =
      rank == 1 && faulty ? pair_of(MPI_DOUBLE, MPI_INT) : pair_of(MPI_INT, MPI_DOUBLE);
  MPI_Datatype pairs;
  MPI_Type_vector(5, 1, 2, pair, &pairs);
  MPI_Type_commit(&pairs);
  if (rank == 0) MPI_Send(data, 3, pair, 1, 0, WORLD);
  if (rank == 1) MPI_Recv(data, 1, pairs, 0, 0, WORLD, IGNORE);
  MPI_Type_free(&pairs);
  MPI_Type_free(&pair);
}

// Four messages with one tag meet a matched probe, a cancelled receive, a wildcard and plain
// receives, which are completed in the reverse order.
static void pairing(void) {
  MPI_Datatype types[] = {MPI_INT, MPI_FLOAT, MPI_UNSIGNED, MPI_INT32_T};
  MPI_Request requests[4];
  if (rank == 0) {
    MPI_Barrier(WORLD);
    for (int i = 0; i < 4; ++i) MPI_Isend(data, 1, types[i], 1, 0, WORLD, &requests[i]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    return;
  }
  MPI_Message message;
  MPI_Irecv(other, 1, MPI_DOUBLE, 0, 0, WORLD, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], IGNORE);
  MPI_Barrier(WORLD);
  MPI_Mprobe(0, 0, WORLD, &message, IGNORE);
  MPI_Irecv(&data[1], 1, types[1], MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
  MPI_Irecv(&data[2], 1, types[faulty ? 3 : 2], 0, 0, WORLD, &requests[2]);
  MPI_Irecv(&data[3], 1, types[3], 0, 0, WORLD, &requests[3]);
  for (int i = 3; i > 0; --i) MPI_Wait(&requests[i], IGNORE);
  MPI_Mrecv(data, 1, types[0], &message, IGNORE);
}

static void buffering(void) {
  const int sends_first = rank == 0 || faulty;
  if (sends_first) MPI_Send(data, 1, MPI_INT, 1 - rank, 0, WORLD);  // send first
  MPI_Recv(other, 1, MPI_INT, 1 - rank, 0, WORLD, IGNORE);
  if (!sends_first) MPI_Send(data, 1, MPI_INT, 1 - rank, 0, WORLD);
}

static void unreceived(void) {
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  if (rank == 0) MPI_Bsend(data, 2, MPI_INT, 1, 3, WORLD);  // send in vain
  if (rank == 1 && !faulty) MPI_Recv(data, 2, MPI_INT, 0, 3, WORLD, IGNORE);
}

static void uncompleted(void) {
  MPI_Request request;
  if (rank == 0) MPI_Isend(data, 1, MPI_INT, 1, 0, WORLD, &request);  // never waited for
  if (rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
  if (rank == 0 && !faulty) MPI_Wait(&request, IGNORE);
}

static void leaks(void) {
  for (int i = 0; i < 3; ++i) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);  // duplicate
    if (!faulty || i == 0) MPI_Comm_free(&comm);
  }
}

// Collectives. The last of three ranks makes the mistake.

static int errs(void) { return faulty && rank == 2; }

static void order(void) {
  if (errs()) MPI_Barrier(WORLD);         // barrier first
  MPI_Bcast(data, 1, MPI_INT, 0, WORLD);  // broadcast first
  if (!errs()) MPI_Barrier(WORLD);
}

static void nonblocking_order(void) {
  MPI_Request request;
  if (errs()) MPI_Barrier(WORLD);
  MPI_Ibarrier(WORLD, &request);
  if (!errs()) MPI_Barrier(WORLD);
  MPI_Wait(&request, IGNORE);
}

static void root(void) { MPI_Reduce(data, other, 1, MPI_INT, MPI_SUM, errs(), WORLD); }

static void operation(void) {
  MPI_Allreduce(data, other, 1, MPI_INT, errs() ? MPI_MAX : MPI_SUM, WORLD);
}

static void persistent_operation(void) {
  MPI_Request request;
  MPI_Allreduce_init(data, other, 1, MPI_INT, errs() ? MPI_MAX : MPI_SUM, WORLD, MPI_INFO_NULL,
                     &request);
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
}

static void count(void) { MPI_Bcast(data, errs() ? 3 : 4, MPI_INT, 0, WORLD); }

static void block_signature(void) {
  MPI_Gatherv(data, rank + 1, errs() ? MPI_FLOAT : MPI_INT, other, (int[]){1, 2, 3},
              (int[]){0, 1, 3}, MPI_INT, 1, WORLD);
}

static void intercommunicator(void) {
  MPI_Comm half;
  MPI_Comm inter;
  MPI_Comm_split(WORLD, rank > 0, 0, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &inter);
  MPI_Bcast(data, 2, errs() ? MPI_FLOAT : MPI_INT, rank == 0 ? MPI_ROOT : 0, inter);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

// Buffers.

static void changed(void) {
  MPI_Request request;
  double values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  MPI_Isend(values, 8, MPI_DOUBLE, 1 - rank, 0, WORLD, &request);  // send values
  if (faulty) values[0] = -1, values[4] = -5;
  MPI_Recv(other, 8, MPI_DOUBLE, 1 - rank, 0, WORLD, IGNORE);
  MPI_Wait(&request, IGNORE);  // complete values
}

// Columns of one matrix interleave, but do not overlap.
static void overlapping(void) {
  MPI_Datatype column;
  MPI_Request requests[2];
  MPI_Type_vector(8, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_Irecv(data, 1, column, 1 - rank, 0, WORLD, &requests[0]);                    // first column
  MPI_Irecv(&data[faulty ? 12 : 1], 1, column, 1 - rank, 0, WORLD, &requests[1]);  // second column
  for (int i = 0; i < 2; ++i) MPI_Send(other, 8, MPI_INT, 1 - rank, 0, WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
}

static void aliased_exchange(void) {
  MPI_Sendrecv_replace(data, 4, MPI_INT, 1 - rank, 0, 1 - rank, 0, WORLD, IGNORE);
  MPI_Sendrecv(data, 4, MPI_INT, 1 - rank, 0, &data[faulty ? 3 : 4], 4, MPI_INT, 1 - rank, 0, WORLD,
               IGNORE);
}

static void aliased_reduction(void) {
  MPI_Allreduce(faulty ? data : MPI_IN_PLACE, data, 4, MPI_INT, MPI_SUM, WORLD);
}

static void share(void* buffer, int ints) {
  MPI_Bcast(buffer, ints, MPI_INT, 0, WORLD);  // share
}

static void unmapped(void) {
  char* pages = mmap(NULL, 3 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  share(pages + (1 << 16), 4);
  if (faulty) munmap(pages + (1 << 16), 4096);
  share(pages + (1 << 16), 4);
}

static void read_only(void) {
  static const int constants[4] = {1, 2, 3, 4};
  share(rank == 0 || faulty ? (void*)constants : data, 4);
}

static void static_overrun(void) {
  static int few[4] = {1};
  share(&few[1], faulty ? 4 : 3);
}

static void stack_overrun(void) {
  int local[6] = {0};
  share(local, faulty ? 7 : 6);
}

static void heap_overrun(void) {
  int* block = calloc(10, sizeof(int));
  share(block + 2, faulty ? 9 : 8);
  free(block);
}

// One type may lead from one variable to another.
static void variables(void) {
  int first = 0;
  int second = 0;
  MPI_Aint addresses[2];
  MPI_Datatype type;
  MPI_Get_address(&first, &addresses[0]);
  MPI_Get_address(&second, &addresses[1]);
  MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Bcast(MPI_BOTTOM, 1, type, 0, WORLD);
  MPI_Type_free(&type);
}

// Windows.

static MPI_Win window_on(int* memory) {
  MPI_Win window;
  MPI_Win_create(memory, 64, sizeof(int), MPI_INFO_NULL, WORLD, &window);  // make window
  return window;
}

static void put(int target, int place, MPI_Win window) {
  MPI_Put(other, 2, MPI_INT, target, place, 2, MPI_INT, window);  // put
}

static void two_origins(void) {
  MPI_Win window = window_on(data);
  MPI_Win_fence(0, window);
  MPI_Accumulate(other, 1, MPI_INT, 0, 8, 1, MPI_INT, MPI_SUM, window);
  if (rank == 0) put(0, 0, window);
  if (rank == 1) MPI_Get(&other[8], 1, MPI_INT, 0, faulty ? 1 : 2, 1, MPI_INT, window);  // get
  MPI_Win_fence(0, window);
  put(1 - rank, 1, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

static void one_origin(void) {
  MPI_Win window = window_on(data);
  MPI_Win_lock_all(0, window);
  put(1 - rank, 0, window);
  faulty ? MPI_Win_flush_local(1 - rank, window) : MPI_Win_flush(1 - rank, window);
  put(1 - rank, 1, window);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void changed_origin(void) {
  MPI_Win window = window_on(data);
  MPI_Win_fence(0, window);
  put(1 - rank, 0, window);
  other[1] += faulty;
  MPI_Win_fence(0, window);
  ++other[1];
  MPI_Win_free(&window);
}

// The fences around one put make these assertions, in the faulty program.
static void fences(int before, int after) {
  MPI_Win window = window_on(data);
  MPI_Win_fence(faulty ? before : MPI_MODE_NOPRECEDE, window);  // open
  put(1 - rank, 0, window);
  const int true_ones = MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOSUCCEED;
  MPI_Win_fence(faulty ? after : true_ones, window);  // close
  MPI_Win_free(&window);
}

static void no_put(void) { fences(MPI_MODE_NOPUT, 0); }
static void no_precede(void) { fences(0, MPI_MODE_NOPRECEDE); }
static void no_succeed(void) { fences(0, rank == 0 ? MPI_MODE_NOSUCCEED : 0); }

static void no_store(void) {
  MPI_Win window = window_on(data);
  MPI_Win_fence(0, window);
  data[3] += faulty;
  MPI_Win_fence(MPI_MODE_NOSTORE, window);
  MPI_Win_free(&window);
}

static void no_check(void) {
  MPI_Win window = window_on(data);
  MPI_Group all;
  MPI_Group peer;
  MPI_Comm_group(WORLD, &all);
  MPI_Group_excl(all, 1, &rank, &peer);
  if (rank == 0 && !faulty) MPI_Win_post(peer, MPI_MODE_NOCHECK, window);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Win_start(peer, MPI_MODE_NOCHECK, window);  // start
  MPI_Barrier(WORLD);
  if (rank == 0 && faulty) MPI_Win_post(peer, MPI_MODE_NOCHECK, window);
  if (rank == 1) put(0, 0, window);
  rank == 0 ? MPI_Win_wait(window) : MPI_Win_complete(window);
  MPI_Group_free(&peer);
  MPI_Group_free(&all);
  MPI_Win_free(&window);
}

static void freed_memory(void) {
  int* memory = calloc(16, sizeof(int));
  MPI_Win window = window_on(memory);
  if (faulty) free(memory);
  MPI_Win_free(&window);  // free window
  if (!faulty) free(memory);
}

static MPI_Win window_on_stack(void) {
  int local[1024] = {0};
  return window_on(faulty ? local : data);
}

static void dead_frame(void) {
  MPI_Win window = window_on_stack();
  MPI_Win_free(&window);
}

// The twin completes the first put before it begins the second.
static void overlapping_windows(void) {
  MPI_Win windows[] = {window_on(data), window_on(data + 4)};
  for (int i = 0; i < 2; ++i) MPI_Win_fence(0, windows[i]);
  if (rank == 0) put(1, 4, windows[0]);
  if (!faulty) MPI_Win_fence(0, windows[0]);
  if (rank == 1) put(1, 0, windows[1]);
  for (int i = 0; i < 2; ++i) MPI_Win_fence(0, windows[i]);
  for (int i = 0; i < 2; ++i) MPI_Win_free(&windows[i]);
}

// Threads. Each of two takes part in one exchange, so both are in MPI at once.

static void* exchange(void* tag) {
  MPI_Ssend(NULL, 0, MPI_INT, rank, *(int*)tag, WORLD);  // in thread
  return NULL;
}

static void threads(void) {
  pthread_t thread;
  int tag = 0;
  pthread_create(&thread, NULL, exchange, &tag);
  MPI_Recv(NULL, 0, MPI_INT, rank, tag, WORLD, IGNORE);
  pthread_join(thread, NULL);
}

static void funneled(void) { threads(); }
static void serialized(void) { threads(); }

// Only rank 0 ever starts MPI.
static int lone_session(void) {
  MPI_Session session;
  MPI_Info info;
  if (strcmp(getenv("PMI_RANK"), "0") != 0) return 0;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Info_create(&info);
  if (!faulty) MPI_Info_free(&info);
  return MPI_Session_finalize(&session);
}

#define CASE(name) {#name, name}

static const struct {
  const char* name;
  void (*run)(void);
} cases[] = {
    CASE(signature),
    CASE(mixed_signature),
    CASE(pairing),
    CASE(buffering),
    CASE(unreceived),
    CASE(uncompleted),
    CASE(leaks),
    CASE(order),
    CASE(nonblocking_order),
    CASE(root),
    CASE(operation),
    CASE(persistent_operation),
    CASE(count),
    CASE(block_signature),
    CASE(intercommunicator),
    CASE(changed),
    CASE(overlapping),
    CASE(aliased_exchange),
    CASE(aliased_reduction),
    CASE(unmapped),
    CASE(read_only),
    CASE(static_overrun),
    CASE(stack_overrun),
    CASE(heap_overrun),
    CASE(variables),
    CASE(two_origins),
    CASE(one_origin),
    CASE(changed_origin),
    CASE(no_put),
    CASE(no_precede),
    CASE(no_succeed),
    CASE(no_store),
    CASE(no_check),
    CASE(freed_memory),
    CASE(dead_frame),
    CASE(overlapping_windows),
    CASE(funneled),
    CASE(serialized),
};

int main(int argc, char** argv) {
  faulty = argc > 2;
  if (strcmp(argv[1], "lone_session") == 0) return lone_session();
  int level = MPI_THREAD_MULTIPLE;
  if (faulty)
    level = strcmp(argv[1], "serialized") == 0 ? MPI_THREAD_SERIALIZED : MPI_THREAD_FUNNELED;
  MPI_Init_thread(&argc, &argv, level, &level);
  MPI_Comm_rank(WORLD, &rank);
  int has_run = 0;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(cases[i].name, argv[1]) != 0) continue;
    cases[i].run();
    has_run = 1;
  }
  MPI_Finalize();
  return !has_run;
}
