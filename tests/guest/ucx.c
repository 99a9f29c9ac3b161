// What Tagline does with UCX, as the program or another library of its process can see it.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "tests/guest/scenario.h"

static void* in_uct(const char* name) { return dlsym(dlopen("libuct.so.0", RTLD_LAZY), name); }

static void plain(char** unused) {
  (void)unused;
  start_and_talk();
  MPI_Finalize();
}

// ADAPTERS names a folder that stands in for the kernel's list.
static const char* stand_in_for(const char* path) {
  static const char list[] = "/sys/class/infiniband";
  static _Thread_local char replaced[4096];
  const char* folder = strncmp(path, list, strlen(list)) == 0 ? getenv("ADAPTERS") : NULL;
  if (!folder) return path;
  snprintf(replaced, sizeof replaced, "%s%s", folder, path + strlen(list));
  return replaced;
}

DIR* opendir(const char* name) {
  DIR* (*real)(const char*) = dlsym(RTLD_NEXT, "opendir");
  return real(stand_in_for(name));
}

#define OPEN_STAND_IN(folder, path, flags)                           \
  va_list rest;                                                      \
  va_start(rest, flags);                                             \
  const int mode = ((flags) & O_CREAT) != 0 ? va_arg(rest, int) : 0; \
  va_end(rest);                                                      \
  return (int)syscall(SYS_openat, folder, stand_in_for(path), flags, mode)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
int open64(const char* path, int flags, ...) { OPEN_STAND_IN(AT_FDCWD, path, flags); }
int openat(int folder, const char* path, int flags, ...) { OPEN_STAND_IN(folder, path, flags); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// The start of one of UCX's components.
struct component {
  char name[16];
  signed char (*list_adapters)(struct component*, void**, unsigned*);
};
static struct component unchanged;

// Only Tagline, which asks first, is told of an adapter. UCX itself goes on with TCP.
static signed char list_one_adapter(struct component* component, void** list, unsigned* count) {
  *component = unchanged;
  *list = calloc(1, 1024);
  *count = 1;
  return 0;
}

static unsigned long long counted(const char* name) {
  static MPI_T_pvar_session session;
  static MPI_T_pvar_handle handles[64];
  int index = 0;
  int count = 0;
  unsigned long long value = 0;
  if (!session) MPI_T_pvar_session_create(&session);
  CHECK(MPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_COUNTER, &index) == MPI_SUCCESS);
  if (!handles[index]) MPI_T_pvar_handle_alloc(session, index, NULL, &handles[index], &count);
  MPI_T_pvar_start(session, handles[index]);
  MPI_T_pvar_read(session, handles[index], &value);
  return value;
}

// The argument names the counter that must grow.
static void beside_adapter(char** arguments) {
  signed char (*query)(struct component***, unsigned*) = in_uct("uct_query_components");
  struct component** components = NULL;
  unsigned count = 0;
  CHECK(query(&components, &count) == 0);
  while (count > 0 && strcmp(components[count - 1]->name, "ib") != 0) --count;
  CHECK(count > 0);
  struct component* adapters = components[count - 1];
  unchanged = *adapters;
  adapters->list_adapters = list_one_adapter;

  int level = 0;
  int value = 0;
  MPI_Win window = MPI_WIN_NULL;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  start();
  CHECK(adapters->list_adapters != list_one_adapter && counted(arguments[0]) == 0);
  MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  for (int round = 1; round <= 3; ++round) {
    talk(MPI_COMM_WORLD);
    MPI_Win_fence(0, window);
    MPI_Put(&round, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(value == round);
  }
  MPI_Win_free(&window);
  CHECK(counted(arguments[0]) > 0);
  MPI_Finalize();
}

static void eager(char** unused) {
  (void)unused;
  static char data[(256 << 10) - 1];
  start();
  MPI_Send(data, sizeof data, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Recv(data, sizeof data, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

static void handles_crashes(char** unused) {
  (void)unused;
  start();
  struct sigaction action;
  CHECK(sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler != SIG_DFL);
  MPI_Finalize();
}

static void ignore_event(void) {}

// The components that a user of UCX gets, and whether it can hear of unmapped memory.
static int survey(void) {
  signed char (*query)(void**, unsigned*) = in_uct("uct_query_components");
  signed char (*listen)(int, int, void (*)(void), void*) = in_uct("ucm_set_event_handler");
  enum { unmapped = 1 << 17 };
  void* components = NULL;
  unsigned count = 0;
  CHECK(query(&components, &count) == 0);
  return 2 * (int)count + (listen(unmapped, 0, ignore_event, NULL) == 0);
}

static void second_user(char** arguments) {
  const char* order = arguments[0];
  const int is_first = strcmp(order, "first") == 0;
  int without_mpi = 0;
  if (fork() == 0) _exit(survey());
  wait(&without_mpi);
  if (is_first) survey();
  start_and_talk();
  CHECK(WIFEXITED(without_mpi) && survey() == WEXITSTATUS(without_mpi));
  talk(MPI_COMM_WORLD);
  MPI_Finalize();
}

// The latest of UCX's own endpoints. Those to shared memory keep the ring's tail in their fourth
// word.
static uint64_t* endpoint;

signed char uct_ep_create(const void* parameters, uint64_t** made) {
  signed char (*real)(const void*, uint64_t**) = in_uct("uct_ep_create");
  const signed char status = real(parameters, made);
  endpoint = *made;
  return status;
}

// Rank 0 is made to look as if it had been silent while others sent 2^31 messages to rank 1.
static void long_silence(char** unused) {
  (void)unused;
  start_and_talk();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    CHECK(endpoint[2] - endpoint[1] <= 4096);
    endpoint[3] -= 3ULL << 30;
  }
  usleep(rank == 0 ? 50000 : 300000);
  for (int sent = 0; sent < 1000; ++sent) {
    int number = sent;
    rank == 0 ? MPI_Send(&number, 1, MPI_INT, 1, 0, MPI_COMM_WORLD)
              : MPI_Recv(&number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(number == sent);
  }
  MPI_Finalize();
}

// Rank 0 lives on for the grace period, and then sends to a rank that is gone.
static void mistake(char** unused) {
  (void)unused;
  signal(SIGTERM, SIG_IGN);
  start();
  if (rank == 0) usleep(200000);
  MPI_Send(&rank, -rank, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}

// Rank 0 has only ROOM KiB left, and makes things of one kind until that is used up.
static void exhaust(char** arguments) {
  const char* kind = arguments[0];
  static char data[1 << 20];
  start();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 0) pause();
  char pages[32] = "";
  FILE* sizes = fopen("/proc/self/statm", "r");
  const char* room = getenv("ROOM");
  CHECK(room && sizes && fgets(pages, sizeof pages, sizes) && fclose(sizes) == 0);
  const rlim_t limit = strtoul(pages, NULL, 10) * getpagesize() + (strtoul(room, NULL, 10) << 10);
  setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
  for (;;) {
    MPI_Request request;
    MPI_Comm comm;
    MPI_Info info;
    if (strcmp(kind, "long_sends") == 0)
      MPI_Isend(data, sizeof data, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    if (strcmp(kind, "own_sends") == 0)
      MPI_Issend(data, 100, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    if (strcmp(kind, "receives") == 0) MPI_Irecv(data, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    if (strcmp(kind, "collectives") == 0) MPI_Ibarrier(MPI_COMM_WORLD, &request);
    if (strcmp(kind, "communicators") == 0) MPI_Comm_dup(MPI_COMM_SELF, &comm);
    if (strcmp(kind, "infos") == 0) MPI_Info_create(&info);
  }
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {{"plain", plain},
                                              {"eager", eager},
                                              {"beside_adapter", beside_adapter},
                                              {"handles_crashes", handles_crashes},
                                              {"second_user", second_user},
                                              {"long_silence", long_silence},
                                              {"mistake", mistake},
                                              {"exhaust", exhaust},
                                              {0}};
  return count < 2 ? 2 : run_scenario(scenarios, arguments);
}
