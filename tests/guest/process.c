// The state of the program's process, which MPI must leave as it is.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "tests/guest/scenario.h"

static atomic_int has_started;

static int count_entries(const char* path) {
  DIR* folder = opendir(path);
  CHECK(folder != NULL);
  int count = -2;
  while (readdir(folder)) ++count;
  closedir(folder);
  return count;
}

static void* set_variable(void* unused) {
  while (!has_started && !dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD)) usleep(100);
  setenv("FROM_THREAD", "1", 1);
  return unused;
}

static void environment(char** unused) {
  (void)unused;
  pthread_t thread;
  pthread_create(&thread, NULL, set_variable, NULL);
  start_and_talk();
  has_started = 1;
  pthread_join(thread, NULL);
  CHECK(getenv("FROM_THREAD") && getenv("PATH"));
  for (char** entry = environ; *entry; ++entry) {
    CHECK(strncmp(*entry, "UCX_", 4) != 0 || strstr(*entry, "UCX_NET_DEVICES=") == *entry);
  }
  MPI_Finalize();
}

// It would kill the process if any thread had it unblocked.
static void take_signal(int number) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, number);
  pthread_sigmask(SIG_BLOCK, &one, NULL);
  kill(getpid(), number);
  usleep(50000);
  CHECK(sigwaitinfo(&one, NULL) == number);
}

static void signals(char** unused) {
  (void)unused;
  struct sigaction before[NSIG] = {0};
  signal(SIGBUS, _exit);
  signal(SIGFPE, SIG_IGN);
  for (int number = 1; number < NSIG; ++number) sigaction(number, NULL, &before[number]);
  start_and_talk();
  take_signal(SIGUSR1);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction now = {0};
    sigaction(number, NULL, &now);
    // For a backtrace, Tagline takes the signals of a crash, but only if nobody else has.
    const int is_free_for_backtrace = number == SIGSEGV || number == SIGILL || number == SIGABRT;
    CHECK((now.sa_handler == before[number].sa_handler) != is_free_for_backtrace);
  }
  MPI_Finalize();
  take_signal(SIGUSR2);
}

// A thread that has been joined is still listed for a moment.
static void await_lone_thread(void) {
  while (count_entries("/proc/self/task") > 1) usleep(1000);
}

static void threads(char** unused) {
  (void)unused;
  static int memory;
  MPI_Win never_freed;
  start_and_talk();
  MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &never_freed);
  MPI_Finalize();
  await_lone_thread();

  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "later", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  talk(comm);
  take_signal(SIGUSR1);
  MPI_Comm_disconnect(&comm);
  MPI_Session_finalize(&session);
  pthread_exit(NULL);
}

static void arithmetic(char** unused) {
  (void)unused;
  const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(traps);
  const int enabled = fegetexcept();
  fesetround(FE_UPWARD);
  start();
  CHECK(fetestexcept(FE_ALL_EXCEPT) == 0);
  talk(MPI_COMM_WORLD);
  MPI_Finalize();
  CHECK(fegetexcept() == enabled && fegetround() == FE_UPWARD && fetestexcept(traps) == 0);
}

static void decimal_comma(char** unused) {
  (void)unused;
  CHECK(setlocale(LC_ALL, "de_DE") != NULL);
  start_and_talk();
  CHECK(*localeconv()->decimal_point == ',');
  MPI_Finalize();
}

static void descriptors(char** unused) {
  (void)unused;
  enum { most = 256 };
  int was_open[most];
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  for (int number = 0; number < most; ++number) was_open[number] = fcntl(number, F_GETFD) >= 0;
  start_and_talk();
  for (int number = 0; number < most; ++number) {
    const int flags = fcntl(number, F_GETFD);
    CHECK(was_open[number] || flags < 0 || (number > STDERR_FILENO && flags == FD_CLOEXEC));
  }
  MPI_Finalize();
}

/* Each thread must read back its own name. */
static void* churn_info(void* name) {
  enum { held = 500 };
  MPI_Info infos[held];
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < held; ++i) {
      MPI_Info_create(&infos[i]);
      MPI_Info_set(infos[i], "owner", name);
    }
    for (int i = 0; i < held; ++i) {
      char owner[2] = "";
      int length = sizeof owner;
      int found = 0;
      MPI_Info_get_string(infos[i], "owner", &length, owner, &found);
      CHECK(strcmp(owner, name) == 0);
      MPI_Info_free(&infos[i]);
    }
  }
  return NULL;
}

static void info_threads(char** unused) {
  (void)unused;
  char names[][2] = {"a", "b", "c"};
  pthread_t helpers[2];
  start();
  for (int i = 0; i < 2; ++i) pthread_create(&helpers[i], NULL, churn_info, names[i]);
  churn_info(names[2]);
  for (int i = 0; i < 2; ++i) pthread_join(helpers[i], NULL);
  MPI_Finalize();
}

static void too_late(char** arguments) {
  const char* kind = arguments[0];
  MPI_Comm comm;
  MPI_Win window;
  void* base = NULL;
  start();
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, comm, (void*)&base, &window);
  MPI_Finalize();
  CHECK((strcmp(kind, "window") == 0 ? MPI_Win_fence(0, window) : MPI_Barrier(comm)) !=
        MPI_SUCCESS);
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {{"environment", environment},
                                              {"signals", signals},
                                              {"threads", threads},
                                              {"arithmetic", arithmetic},
                                              {"decimal_comma", decimal_comma},
                                              {"descriptors", descriptors},
                                              {"info_threads", info_threads},
                                              {"too_late", too_late},
                                              {0}};
  return count < 2 ? 2 : run_scenario(scenarios, arguments);
}
