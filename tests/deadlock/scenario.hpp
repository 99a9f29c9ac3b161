// The frame of a test program that holds many small MPI programs. Its argument names one.
#pragma once

#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

inline int rank = 0;
inline int size = 0;

constexpr int no_world = -1;

struct Scenario {
  std::string_view name;
  void (*body)();
  int thread_level = MPI_THREAD_SINGLE;  // Or no_world.
};

inline int run_scenario(std::span<const Scenario> scenarios, std::string_view name) {
  for (const Scenario& scenario : scenarios) {
    if (scenario.name != name) continue;
    if (scenario.thread_level != no_world) {
      int provided = 0;
      MPI_Init_thread(nullptr, nullptr, scenario.thread_level, &provided);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      MPI_Comm_size(MPI_COMM_WORLD, &size);
    }
    scenario.body();
    if (scenario.thread_level != no_world) MPI_Finalize();
    return 0;
  }
  std::fputs("no such scenario\n", stderr);
  return 2;
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline void send_to(int peer, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  MPI_Send(&tag, 1, MPI_INT, peer, tag, comm);
}

inline void receive_from(int peer, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  int value = -1;
  MPI_Recv(&value, 1, MPI_INT, peer, tag, comm, MPI_STATUS_IGNORE);
  require(value == tag);
}

inline MPI_Request start_receive(int peer, int tag = 0) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(nullptr, 0, MPI_INT, peer, tag, MPI_COMM_WORLD, &request);
  return request;
}

inline MPI_Comm open_session(MPI_Session& session) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  MPI_Comm_rank(comm, &rank);
  return comm;
}

inline MPI_Win make_window() {
  void* base = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&base), &window);
  return window;
}

inline MPI_File open_file() {
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  return file;
}

[[noreturn]] inline void sleep_for_good() {
  for (;;) usleep(100'000);
}
