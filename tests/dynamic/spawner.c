/* Parents and their children. */
#include <pthread.h>
#include <signal.h>

#include "scenario.h"

static int attribute(int key) {
  int* value = NULL;
  int is_set = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &is_set);
  CHECK(is_set);
  return *value;
}

static void universe(char** arguments) {
  printf("%d\n", attribute(MPI_UNIVERSE_SIZE));
  if (arguments[0]) spawn(MPI_COMM_WORLD, atoi(arguments[0]), (char*[]){"universe", NULL});
}

/* `how` is disconnect, free or finalize. */
static void part(MPI_Comm comm, const char* how) {
  if (strcmp(how, "disconnect") == 0) MPI_Comm_disconnect(&comm);
  if (strcmp(how, "free") == 0) MPI_Comm_free(&comm);
}

static void work(char** how) {
  MPI_Comm other = parent();
  CHECK(other == parent());
  if (other == MPI_COMM_NULL) other = spawn(MPI_COMM_WORLD, 2, (char*[]){"work", how[0], NULL});
  use_all(other);
  part(other, how[0]);
  CHECK(parent() == MPI_COMM_NULL || strcmp(how[0], "finalize") == 0);
  puts("done");
}

static void nothing(char** arguments) { (void)arguments; }

/* The children never ask for their parent. */
static void ignored(char** arguments) {
  (void)arguments;
  spawn(MPI_COMM_WORLD, 1, (char*[]){"nothing", NULL});
}

static void describe(char** arguments) {
  char host[MPI_MAX_PROCESSOR_NAME];
  char folder[4096];
  int length = 0;
  MPI_Get_processor_name(host, &length);
  printf("%d/%d app %d on %s in %s with %s:", rank_in(MPI_COMM_WORLD), size_of(MPI_COMM_WORLD),
         attribute(MPI_APPNUM), host, strrchr(getcwd(folder, sizeof folder), '/') + 1,
         getenv("GIVEN") ? getenv("GIVEN") : "nothing");
  for (; *arguments; ++arguments) printf(" <%s>", *arguments);
  puts("");
  use_messages(MPI_COMM_WORLD);
  MPI_Barrier(parent());
}

/* COMMAND COUNT [KEY VALUE]...: it prints the error, if any, and then goes on to spawn itself. */
static void attempt(char** arguments) {
  const int count = (int)strtol(arguments[1], NULL, 10);
  int codes[] = {-1, -1, -1, -1, -1};
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int code = MPI_Comm_spawn(arguments[0], (char*[]){"describe", NULL}, count,
                                  info_of(arguments + 2), 0, MPI_COMM_WORLD, &children, codes);
  for (int i = 0; i < count; ++i) CHECK(class_of(codes[i]) == class_of(code));
  CHECK(codes[count] == -1);
  if (code == MPI_SUCCESS) {
    MPI_Barrier(children);
    return;
  }
  char message[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, message, &length);
  CHECK(class_of(code) == MPI_ERR_SPAWN && children == MPI_COMM_NULL);
  puts(message);
  ignored(NULL);
}

static void multiple(char** arguments) {
  (void)arguments;
  char** argvs[] = {(char*[]){"describe", "a b=c", "", "%20\n", NULL}, (char*[]){"nothing", NULL},
                    (char*[]){"describe", NULL}};
  MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL,
                      info_of((char*[]){"wdir", "inner", "env", "A=1\nGIVEN=x y", NULL})};
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_spawn_multiple(3, (char*[]){program, program, program}, argvs, (int[]){1, 0, 2}, infos,
                          0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
  MPI_Barrier(children);
}

/* Each generation joins all the earlier ones, most of which it has not met. */
static void grow(char** arguments) {
  (void)arguments;
  MPI_Comm all = MPI_COMM_WORLD;
  if (parent() != MPI_COMM_NULL) MPI_Intercomm_merge(parent(), 1, &all);
  while (size_of(all) < 4) MPI_Intercomm_merge(spawn(all, 1, (char*[]){"grow", NULL}), 0, &all);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm halves = MPI_COMM_NULL;
  MPI_Comm_split(all, rank_in(all) % 2, 0, &half);
  MPI_Intercomm_create(half, 0, all, 1 - rank_in(all) % 2, 7, &halves);
  use_all(halves);
  printf("%d\n", rank_in(all));
}

static void echo(char** arguments) {
  (void)arguments;
  int value = 0;
  MPI_Comm comm = parent();
  MPI_Recv(&value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
  MPI_Ssend(&value, 1, MPI_INT, 0, 0, comm);
  MPI_Comm_disconnect(&comm);
}

static void* ask_children(void* count) {
  MPI_Comm own = *(MPI_Comm*)count;
  for (int turn = 0; turn < 3; ++turn) {
    int answer = -1;
    MPI_Comm child = spawn(own, 1, (char*[]){"echo", NULL});
    MPI_Sendrecv(&turn, 1, MPI_INT, 0, 0, &answer, 1, MPI_INT, 0, 0, child, MPI_STATUS_IGNORE);
    CHECK(answer == turn);
    MPI_Comm_disconnect(&child);
  }
  return NULL;
}

static void threads(char** arguments) {
  (void)arguments;
  MPI_Comm comms[3];
  pthread_t askers[3];
  for (int i = 0; i < 3; ++i) MPI_Comm_dup(MPI_COMM_SELF, &comms[i]);
  for (int i = 0; i < 3; ++i) pthread_create(&askers[i], NULL, ask_children, &comms[i]);
  for (int i = 0; i < 3; ++i) pthread_join(askers[i], NULL);
}

/* parent|child kill|abort: that side fails while the other is busy outside MPI. */
static void failure(char** arguments) {
  const int is_child = parent() != MPI_COMM_NULL;
  printf("%d\n", getpid());
  fflush(stdout);
  MPI_Barrier(
      is_child ? parent()
               : spawn(MPI_COMM_WORLD, 1, (char*[]){"failure", arguments[0], arguments[1], NULL}));
  if (is_child != (strcmp(arguments[0], "child") == 0)) pause();
  if (strcmp(arguments[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 42);
  raise(SIGKILL);
}

/* The parent waits in MPI for long enough to be looked at, and then the child does. */
static void slow(char** arguments) {
  (void)arguments;
  const int is_child = parent() != MPI_COMM_NULL;
  MPI_Comm other = is_child ? parent() : spawn(MPI_COMM_WORLD, 1, (char*[]){"slow", NULL});
  for (int turn = 0; turn < 2; ++turn) {
    if (is_child == turn) usleep(500000);
    MPI_Barrier(other);
  }
}

/* One side finalizes, and the other waits for it in a receive or a collective. */
static void orphaned_wait(char** arguments) {
  const int is_child = parent() != MPI_COMM_NULL;
  MPI_Comm other = is_child ? parent()
                            : spawn(MPI_COMM_WORLD, 2,
                                    (char*[]){"orphaned_wait", arguments[0], arguments[1], NULL});
  if (is_child == (strcmp(arguments[0], "child") == 0)) return;
  if (strcmp(arguments[1], "barrier") == 0) MPI_Barrier(other);
  MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, other, MPI_STATUS_IGNORE);
}

/* The first child finalizes at once. Its message is received late, and then the parents wait to
   disconnect, which they hear of through that child once the other has come. */
static void staggered(char** arguments) {
  (void)arguments;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (parent() != MPI_COMM_NULL) {
    if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 0, 0, parent());
    usleep(rank * 1200000);
    return;
  }
  MPI_Comm children = spawn(MPI_COMM_WORLD, 2, (char*[]){"staggered", NULL});
  usleep(300000);
  if (rank == 0) MPI_Recv(NULL, 0, MPI_INT, 0, 0, children, MPI_STATUS_IGNORE);
  MPI_Comm_disconnect(&children);
}

/* The children finalize at once, and wait there for their parent. */
static void outlive(char** arguments) {
  (void)arguments;
  if (parent() != MPI_COMM_NULL) return;
  spawn(MPI_COMM_WORLD, 2, (char*[]){"outlive", NULL});
  usleep(500000);
}

/* A deadlock in which the former children have no part. */
static void stuck_later(char** arguments) {
  (void)arguments;
  MPI_Comm child = spawn(MPI_COMM_WORLD, 1, (char*[]){"nothing", NULL});
  MPI_Comm_disconnect(&child);
  MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int count_segments(void) {
  char line[512];
  int count = 0;
  FILE* maps = fopen("/proc/self/maps", "r");
  CHECK(maps != NULL);
  while (fgets(line, sizeof line, maps)) count += strstr(line, "/SYSV") != NULL;
  fclose(maps);
  return count;
}

/* Workers come and go. Only the root sends to them, but they send to every parent. */
static void turnover(char** unused) {
  (void)unused;
  enum { workers = 16 };
  static char data[5000];
  MPI_Comm other = parent();
  if (other != MPI_COMM_NULL) {
    MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, other, MPI_STATUS_IGNORE);
    int parents = 0;
    MPI_Comm_remote_size(other, &parents);
    for (int to = 0; to < parents; ++to) MPI_Ssend(data, sizeof data, MPI_CHAR, to, 0, other);
    MPI_Comm_disconnect(&other);
    return;
  }
  int first = 0;
  for (int worker = 0; worker < workers; ++worker) {
    other = spawn(MPI_COMM_WORLD, 1, (char*[]){"turnover", NULL});
    if (rank_in(other) == 0) MPI_Send(data, sizeof data, MPI_CHAR, 0, 0, other);
    MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, other, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&other);
    if (worker == 1) first = count_segments();
  }
  CHECK(count_segments() < first + workers / 2);
}

int main(int count, char** arguments) {
  (void)count;
  const struct scenario scenarios[] = {{"universe", universe},
                                       {"work", work},
                                       {"nothing", nothing},
                                       {"ignored", ignored},
                                       {"describe", describe},
                                       {"attempt", attempt},
                                       {"multiple", multiple},
                                       {"grow", grow},
                                       {"turnover", turnover},
                                       {"echo", echo},
                                       {"threads", threads},
                                       {"failure", failure},
                                       {"slow", slow},
                                       {"orphaned_wait", orphaned_wait},
                                       {"staggered", staggered},
                                       {"outlive", outlive},
                                       {"stuck_later", stuck_later},
                                       {NULL, NULL}};
  return run_scenario_in_mpi(scenarios, arguments);
}
