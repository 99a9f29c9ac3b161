/* Opens and closes sessions as its argument says, one letter a step. It exits with 1 on a fault.
 *
 *   A a, B b   open and close a library that has a session over the whole job
 *   S s        the same, over this process alone
 *   W w        MPI_Init and MPI_Finalize
 *   f u        close A while rank 0 has a freed, or a buffered, send to the last rank under way
 *   p q        in B, rank 0 starts a synchronous send; the last rank receives it
 *   T          two threads each open and close one of A and B, again and again
 *   t          check what a session says about itself
 *   ! ?        make the file "signal"; wait for it outside MPI
 *   x          exit without running the exit handlers
 *
 * After each capital or small A, B, S and W, all that is open carries traffic. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

enum { long_length = 1 << 20 };

struct library {
  const char* name;
  const char* process_set;
  MPI_Session session;
  MPI_Comm comm;
};

static struct library libraries[] = {
    {"A", "mpi://WORLD", MPI_SESSION_NULL, MPI_COMM_NULL},
    {"B", "mpi://world", MPI_SESSION_NULL, MPI_COMM_NULL},
    {"S", "mpi://SELF", MPI_SESSION_NULL, MPI_COMM_NULL},
    {"W", NULL, MPI_SESSION_NULL, MPI_COMM_NULL},
};
enum { library_count = sizeof libraries / sizeof *libraries };

static char long_message[long_length];

static void check(int holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "false: %s\n", condition);
  exit(1);
}

static int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

static int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

static void open_library(struct library* library) {
  if (!library->process_set) {
    MPI_Init(NULL, NULL);
    library->comm = MPI_COMM_WORLD;
    return;
  }
  MPI_Group group;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &library->session);
  MPI_Group_from_session_pset(library->session, library->process_set, &group);
  MPI_Comm_create_from_group(group, library->name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                             &library->comm);
  MPI_Group_free(&group);
}

static void close_library(struct library* library) {
  if (library->process_set) {
    MPI_Comm_free(&library->comm);
    MPI_Session_finalize(&library->session);
    CHECK(library->session == MPI_SESSION_NULL);
  } else {
    MPI_Finalize();
    library->comm = MPI_COMM_NULL;
  }
}

/* All messages have one tag, and are received in the opposite order. */
static void carry_traffic(void) {
  for (int i = 0; i < library_count; ++i) {
    MPI_Comm comm = libraries[i].comm;
    if (comm != MPI_COMM_NULL)
      MPI_Send(&i, 1, MPI_INT, (rank_in(comm) + 1) % size_of(comm), 0, comm);
  }
  for (int i = library_count - 1; i >= 0; --i) {
    int heard = i;
    MPI_Comm comm = libraries[i].comm;
    if (comm != MPI_COMM_NULL)
      MPI_Recv(&heard, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    CHECK(heard == i);
  }
}

/* The sender closes the library at once, and then overwrites the message. */
static void leave_send_behind(struct library* library, int is_buffered) {
  MPI_Comm comm = library->comm;
  MPI_Request request;
  if (rank_in(comm) == 0) {
    memset(long_message, 7, long_length);
    if (is_buffered) MPI_Session_attach_buffer(library->session, MPI_BUFFER_AUTOMATIC, 0);
    (is_buffered ? MPI_Ibsend : MPI_Isend)(long_message, long_length, MPI_BYTE, size_of(comm) - 1,
                                           1, comm, &request);
    MPI_Request_free(&request);
  } else if (rank_in(comm) == size_of(comm) - 1) {
    usleep(50000);
    MPI_Recv(long_message, long_length, MPI_BYTE, 0, 1, comm, MPI_STATUS_IGNORE);
    CHECK(long_message[0] == 7 && long_message[long_length - 1] == 7);
  }
  close_library(library);
  memset(long_message, 0, long_length);
}

static void start_synchronous_send(MPI_Comm comm) {
  MPI_Request request;
  if (rank_in(comm) != 0) return;
  MPI_Issend(NULL, 0, MPI_BYTE, size_of(comm) - 1, 2, comm, &request);
  MPI_Request_free(&request);
}

static void* use_repeatedly(void* argument) {
  struct library* library = argument;
  for (int round = 0; round < 20; ++round) {
    int sum = 0;
    open_library(library);
    MPI_Allreduce(&round, &sum, 1, MPI_INT, MPI_SUM, library->comm);
    CHECK(sum == round * size_of(library->comm));
    close_library(library);
  }
  return NULL;
}

static void use_in_threads(void) {
  pthread_t other;
  CHECK(pthread_create(&other, NULL, use_repeatedly, &libraries[1]) == 0);
  use_repeatedly(&libraries[0]);
  pthread_join(other, NULL);
}

static int has_value(MPI_Info info, const char* key, const char* expected) {
  char value[MPI_MAX_INFO_VAL] = "";
  int length = sizeof value;
  int flag = 0;
  MPI_Info_get_string(info, key, &length, value, &flag);
  return strcmp(value, expected) == 0;
}

static void check_queries(void) {
  MPI_Info info;
  MPI_Session session;
  MPI_Group group;
  MPI_Info_create(&info);
  MPI_Info_set(info, "thread_level", "many");
  CHECK(MPI_Session_init(info, MPI_ERRORS_RETURN, &session) == MPI_ERR_INFO_VALUE);
  MPI_Info_set(info, "thread_level", "MPI_THREAD_SERIALIZED");
  CHECK(MPI_Session_init(info, MPI_ERRORS_RETURN, &session) == MPI_SUCCESS);
  MPI_Session_get_info(session, &info);
  CHECK(has_value(info, "thread_level", "MPI_THREAD_SERIALIZED"));

  char name[8];
  int length = sizeof name;
  MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, name);
  CHECK(strcmp(name, "mpi://W") == 0 && length == sizeof "mpi://WORLD");
  MPI_Session_get_pset_info(session, "mpi://SELF", &info);
  CHECK(has_value(info, "mpi_size", "1"));
  CHECK(MPI_Group_from_session_pset(session, "mpi://NONE", &group) == MPI_ERR_ARG);
  MPI_Session_finalize(&session);
}

static void take_step(char step) {
  for (int i = 0; i < library_count; ++i) {
    const char name = libraries[i].name[0];
    if (step == name) open_library(&libraries[i]);
    if (step == name - 'A' + 'a') close_library(&libraries[i]);
  }
  MPI_Comm b = libraries[1].comm;
  if (strchr("AaBbSsWw", step)) carry_traffic();
  if (step == 'f' || step == 'u') leave_send_behind(&libraries[0], step == 'u');
  if (step == 'p') start_synchronous_send(b);
  if (step == 'q' && rank_in(b) == size_of(b) - 1)
    MPI_Recv(NULL, 0, MPI_BYTE, 0, 2, b, MPI_STATUS_IGNORE);
  if (step == 'T') use_in_threads();
  if (step == 't') check_queries();
  if (step == '!') CHECK(fclose(fopen("signal", "w")) == 0);
  while (step == '?' && access("signal", F_OK) != 0) usleep(1000);
  if (step == 'x') _exit(0);
}

int main(int argc, char** argv) {
  for (const char* step = argc > 1 ? argv[1] : ""; *step; ++step) take_step(*step);
  return 0;
}
