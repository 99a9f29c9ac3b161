/* The info keys with which processes are started. */
#include "scenario.h"

static void print_value(MPI_Info info, const char* key) {
  char value[MPI_MAX_INFO_VAL] = "none";
  int length = sizeof value;
  int is_set = 0;
  MPI_Info_get_string(info, key, &length, value, &is_set);
  printf(" %s", value);
}

/* Prints the job's size, its error handler, and what MPI_INFO_ENV has for the keys. */
static void show(char** keys) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  const MPI_Comm others[] = {MPI_COMM_SELF, parent()};
  for (int i = 0; i < 2 && others[i] != MPI_COMM_NULL; ++i) {
    MPI_Errhandler same = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(others[i], &same);
    CHECK(same == handler);
  }
  printf("%d %s", size_of(MPI_COMM_WORLD),
         handler == MPI_ERRORS_RETURN  ? "return"
         : handler == MPI_ERRORS_ABORT ? "abort"
                                       : "fatal");
  for (; *keys; ++keys) print_value(MPI_INFO_ENV, *keys);
  puts("");
}

static void kinds(char** unused) {
  (void)unused;
  MPI_Info info = MPI_INFO_NULL;
  MPI_Comm_get_info(MPI_COMM_WORLD, &info);
  print_value(info, "mpi_memory_alloc_kinds");
  print_value(info, "mpi_assert_memory_alloc_kinds");
  MPI_Info_free(&info);
  puts("");
}

/* Asks for 5 processes with these keys and values, and prints how many started. */
static void ask(char** pairs) {
  char* arguments[] = {"show", "maxprocs", "soft", NULL};
  int codes[5];
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Info info = info_of(pairs);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int code = MPI_Comm_spawn(program, arguments, 5, info, 0, MPI_COMM_WORLD, &children, codes);
  MPI_Info_free(&info);
  if (code != MPI_SUCCESS) {
    char message[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(code, message, &length);
    puts(message);
    return;
  }
  int started = 0;
  MPI_Comm_remote_size(children, &started);
  for (int i = 0; i < 5; ++i) CHECK(codes[i] == (i < started ? MPI_SUCCESS : MPI_ERR_SPAWN));
  printf("started %d\n", started);
  MPI_Comm_free(&children);
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {{"show", show}, {"kinds", kinds}, {"ask", ask}, {0}};
  return count < 2 ? 2 : run_scenario_in_mpi(scenarios, arguments);
}
