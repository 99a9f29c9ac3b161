/* Jobs that connect at ports and over sockets. A server leaves its port's name in the file "port".
 */
#include <sys/socket.h>
#include <sys/wait.h>

#include "scenario.h"

static char port[2 * MPI_MAX_PORT_NAME];

static void open_port(void) {
  if (rank_in(MPI_COMM_WORLD) != 0) return;
  MPI_Open_port(MPI_INFO_NULL, port);
  CHECK(strlen(port) < 256);
  FILE* file = fopen("port.new", "w");
  CHECK(file && fprintf(file, "%s\n", port) > 0 && fclose(file) == 0);
  CHECK(rename("port.new", "port") == 0);
}

static void print_error(int code) {
  char message[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, message, &length);
  puts(message);
}

static void be_client(const char* name, MPI_Info info) {
  MPI_Comm server = MPI_COMM_NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int code = MPI_Comm_connect(name, info, 0, MPI_COMM_WORLD, &server);
  if (code != MPI_SUCCESS) {
    CHECK(class_of(code) == MPI_ERR_PORT && server == MPI_COMM_NULL);
    return print_error(code);
  }
  MPI_Comm_set_errhandler(server, MPI_ERRORS_ARE_FATAL);
  use_all(server);
  MPI_Comm_disconnect(&server);
  puts("served");
}

static void serve_one(void) {
  MPI_Comm client = MPI_COMM_NULL;
  MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &client);
  use_all(client);
  MPI_Comm_disconnect(&client);
}

/* CLIENTS */
static void server(char** arguments) {
  open_port();
  for (long left = strtol(arguments[0], NULL, 10); left > 0; --left) serve_one();
  if (rank_in(MPI_COMM_WORLD) == 0) MPI_Close_port(port);
}

/* It accepts only once there is a file "go". */
static void late_server(char** arguments) {
  (void)arguments;
  open_port();
  while (access("go", F_OK) != 0) usleep(10000);
  serve_one();
}

/* PORT [KEY VALUE]... */
static void client(char** arguments) { be_client(arguments[0], info_of(arguments + 1)); }

static void named_server(char** service) {
  MPI_Open_port(MPI_INFO_NULL, port);
  MPI_Publish_name(service[0], MPI_INFO_NULL, port);
  fclose(fopen("port", "w"));
  serve_one();
  MPI_Unpublish_name(service[0], MPI_INFO_NULL, port);
}

static void named_client(char** service) {
  MPI_Lookup_name(service[0], MPI_INFO_NULL, port);
  be_client(port, MPI_INFO_NULL);
}

/* A child finds what its parent has published, and mistakes have their own classes. */
static void names(char** arguments) {
  (void)arguments;
  const char* service = "a service/=%41";
  if (parent() != MPI_COMM_NULL) {
    MPI_Lookup_name(service, MPI_INFO_NULL, port);
    CHECK(strcmp(port, "any port=\n") == 0);
    MPI_Barrier(parent());
    return;
  }
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  CHECK(class_of(MPI_Lookup_name(service, MPI_INFO_NULL, port)) == MPI_ERR_NAME);
  CHECK(MPI_Publish_name(service, MPI_INFO_NULL, "any port=\n") == MPI_SUCCESS);
  CHECK(class_of(MPI_Publish_name(service, MPI_INFO_NULL, "other")) == MPI_ERR_SERVICE);
  CHECK(class_of(MPI_Publish_name("", MPI_INFO_NULL, "other")) == MPI_ERR_SERVICE);
  CHECK(class_of(MPI_Unpublish_name(service, MPI_INFO_NULL, "other")) == MPI_ERR_SERVICE);
  MPI_Barrier(spawn(MPI_COMM_WORLD, 1, (char*[]){"names", NULL}));
  CHECK(MPI_Unpublish_name(service, MPI_INFO_NULL, "any port=\n") == MPI_SUCCESS);
  CHECK(class_of(MPI_Lookup_name(service, MPI_INFO_NULL, port)) == MPI_ERR_NAME);
}

static void bad_ports(char** arguments) {
  (void)arguments;
  MPI_Comm none = MPI_COMM_NULL;
  MPI_Info briefly = info_of((char*[]){"timeout", "0.01", NULL});
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Open_port(MPI_INFO_NULL, port);
  CHECK(class_of(MPI_Comm_accept(port, briefly, 0, MPI_COMM_SELF, &none)) == MPI_ERR_PORT);
  CHECK(class_of(MPI_Comm_connect(port, info_of((char*[]){"timeout", "soon", NULL}), 0,
                                  MPI_COMM_SELF, &none)) == MPI_ERR_INFO_VALUE);
  CHECK(MPI_Close_port(port) == MPI_SUCCESS);
  /* The name of a closed port, and then every beginning of it. */
  for (size_t length = strlen(port) + 1; length-- > 0;) {
    port[length] = '\0';
    CHECK(class_of(MPI_Close_port(port)) == MPI_ERR_PORT);
    CHECK(class_of(MPI_Comm_accept(port, briefly, 0, MPI_COMM_SELF, &none)) == MPI_ERR_PORT);
    CHECK(class_of(MPI_Comm_connect(port, briefly, 0, MPI_COMM_SELF, &none)) == MPI_ERR_PORT);
  }
  memset(port, 'x', sizeof port);
  CHECK(class_of(MPI_Close_port(port)) == MPI_ERR_PORT);
  CHECK(class_of(MPI_Comm_join(STDERR_FILENO, &none)) == MPI_ERR_ARG);
}

static int ends[2];

/* The socket is as it was before. */
static void join(char** arguments) {
  (void)arguments;
  MPI_Comm other = MPI_COMM_NULL;
  char byte = 0;
  MPI_Comm_join(ends[0], &other);
  CHECK(write(ends[0], "!", 1) == 1 && read(ends[0], &byte, 1) == 1 && byte == '!');
  use_all(other);
  puts("joined");
}

int main(int count, char** arguments) {
  const struct scenario scenarios[] = {{"server", server},
                                       {"late_server", late_server},
                                       {"client", client},
                                       {"named_server", named_server},
                                       {"named_client", named_client},
                                       {"names", names},
                                       {"bad_ports", bad_ports},
                                       {"join", join},
                                       {NULL, NULL}};
  if (count == 2 && strcmp(arguments[1], "join") == 0) {
    int status = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return 1;
    if (fork() == 0) return run_scenario_in_mpi(scenarios, arguments);
    ends[0] = ends[1];
    return run_scenario_in_mpi(scenarios, arguments) != 0 || wait(&status) < 0 || status != 0;
  }
  return run_scenario_in_mpi(scenarios, arguments);
}
