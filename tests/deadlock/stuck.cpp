// Programs that never finish.
#include <semaphore.h>

#include <csignal>
#include <iostream>
#include <thread>
#include <vector>

#include "tests/deadlock/scenario.hpp"

namespace {

void sum() {
  int value = 1;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // It reduces here.
}

void broadcast(int root) {
  int value = 1;
  MPI_Bcast(&value, 1, MPI_INT, root, MPI_COMM_WORLD);
}

void cycle() { receive_from((rank + 1) % size); }

void wrong_tag() {
  std::ios::sync_with_stdio(false);
  std::printf("printf %d\n", rank);
  std::cout << "cout " << rank << "\n";
  if (rank == 0) send_to(1, 8);
  if (rank == 1) receive_from(0, 7);
  sum();
}

void each_call() {
  std::vector<char> data(1 << 20);
  MPI_Request requests[2];
  MPI_Message message = MPI_MESSAGE_NULL;
  int index = 0;
  if (rank == 0) MPI_Ssend(nullptr, 0, MPI_INT, 1, 1, MPI_COMM_WORLD);
  if (rank == 1) MPI_Send(data.data(), 1 << 20, MPI_CHAR, 0, 2, MPI_COMM_WORLD);
  if (rank == 2) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 3) MPI_Mprobe(0, 3, MPI_COMM_SELF, &message, MPI_STATUS_IGNORE);
  requests[0] = start_receive(0, 4);
  requests[1] = start_receive(1, 5);
  if (rank == 4) MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void early_finalize() {
  std::printf("printf %d\n", rank);
  if (rank != 1) MPI_Barrier(MPI_COMM_WORLD);
}

// Not every rank waits, and a thread is busy, so only the wait of rank 0 proves anything.
void orphaned_wait() {
  if (rank == 2) sleep_for_good();
  if (rank == 1) return send_to(0, 8);
  std::thread(sleep_for_good).detach();
  receive_from(1, 7);
}

// The last rank is at work, but outside the communicator.
void orphaned_wildcard() {
  MPI_Comm others = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == size - 1 ? 1 : 0, 0, &others);
  if (rank == size - 1) sleep_for_good();
  if (rank == 0) receive_from(MPI_ANY_SOURCE, 0, others);
}

// All have been waiting for a while when rank 1 finalizes.
void orphans() {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) sleep_for_good();
  rank == 1 ? void(usleep(200'000)) : receive_from(1, 7);
}

void last_two_wait() {
  std::printf("printf %d\n", rank);
  if (rank >= size - 2) receive_from(2 * size - 3 - rank);
}

void different_collectives() {
  if (rank == 0) return broadcast(0);
  MPI_Barrier(MPI_COMM_WORLD);
  std::puts("the barrier was completed");
}

void different_roots() {
  sum();
  broadcast(1 - rank);
}

void named_communicator() {
  MPI_Comm rows = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &rows);
  MPI_Comm_set_name(rows, "rows");
  if (rank == 0) send_to(1, 3, rows);
  if (rank == 2) MPI_Barrier(rows);
  MPI_Comm_dup(MPI_COMM_WORLD, &rows);
}

void window_and_file() {
  MPI_Win window = make_window();
  MPI_File file = open_file();
  if (rank == 0) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 3, 0, window);
  if (rank == 0) MPI_Win_flush(3, window);
  sum();
  if (rank == 1) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 3, 0, window);
  if (rank == 1) MPI_Win_flush(3, window);
  if (rank == 2) MPI_Win_fence(0, window);
  MPI_File_close(&file);
}

void session_left() {
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm comm = open_session(session);
  if (rank == 0) receive_from(1, 0, comm);
  MPI_Session_finalize(&session);
}

// Rank 7 waits for the one that LEAVER names, and the others wait at their exit.
void session_failed() {
  const char* variable = std::getenv("LEAVER");
  const int leaver = variable ? *variable - '0' : 0;
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm comm = open_session(session);
  MPI_Barrier(comm);
  if (rank == 7) receive_from(leaver, 0, comm);
  MPI_Session_finalize(&session);
  std::exit(rank == leaver ? 3 : 0);
}

void idle_threads() {
  static sem_t never;
  sem_init(&never, 0, 0);
  std::thread([] { sem_wait(&never); }).detach();
  std::thread([] { receive_from(MPI_ANY_SOURCE, 9); }).detach();
  std::thread(cycle).join();
}

void busy_thread() {
  std::thread(sleep_for_good).detach();
  cycle();
}

void timer() {
  alarm(1000);
  cycle();
}

void one_computes() {
  if (rank == 1) {
    std::puts("computing");
    std::fflush(stdout);
    require(usleep(60'000'000) == 0);
  }
  sum();
}

void each_state() {
  static volatile int is_over = 0;
  MPI_Request request = start_receive(0, 1);
  int flag = 0;
  if (rank == 0) send_to(3, 8);
  if (rank == 0) receive_from(1);
  // clang-format off
  if (rank == 1) while (is_over == 0) {}  // It computes here.
  // clang-format on
  while (rank == 2) MPI_Test(&request, &flag, MPI_STATUS_IGNORE);                // It tests here.
  while (rank == 3) MPI_Iprobe(0, 7, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);  // It probes here.
  require(usleep(60'000'000) == 0);                                              // It sleeps here.
}

// It is not stuck, but runs until it is killed.
void churn() {
  std::vector<char> data(1 << 20);
  for (int turn = 0;; turn = (turn + 1) % 21) {
    MPI_Sendrecv_replace(data.data(), 1 << turn, MPI_CHAR, (rank + 1) % size, 0,
                         (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum();
    usleep(1000);
  }
}

// OPEN names what else exists meanwhile.
void cycle_beside_object() {
  const char* variable = std::getenv("OPEN");
  const std::string_view kind = variable ? variable : "";
  static int memory[2];
  MPI_Win window = MPI_WIN_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_get_parent(&children);
  if (children != MPI_COMM_NULL) return;
  char port[MPI_MAX_PORT_NAME];
  char scenario[] = "cycle_beside_object";
  char* arguments[] = {scenario, nullptr};
  int level = 0;
  if (kind == "created")
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  if (kind == "dynamic") MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  if (kind == "allocated") make_window();
  if (kind == "file") open_file();
  if (kind == "session") open_session(session);
  if (kind == "port") MPI_Open_port(MPI_INFO_NULL, port);
  if (kind == "tool") MPI_T_init_thread(MPI_THREAD_MULTIPLE, &level);
  if (kind == "collective" && rank == 0) MPI_Ibarrier(MPI_COMM_WORLD, &request);
  if (kind == "partitioned")
    MPI_Precv_init(memory, 2, 1, MPI_INT, 1 - rank, 9, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  if (kind == "child")
    MPI_Comm_spawn("stuck", arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children,
                   MPI_ERRCODES_IGNORE);
  // With no other thread, a handler has nobody to wake.
  if (kind == "handler") std::signal(SIGUSR2, [](int /*signal*/) {});
  cycle();
}

constexpr Scenario scenarios[] = {
    {"cycle_beside_object", cycle_beside_object, MPI_THREAD_MULTIPLE},
    {"cycle", cycle},
    {"wrong_tag", wrong_tag},
    {"each_call", each_call},
    {"early_finalize", early_finalize},
    {"orphaned_wait", orphaned_wait, MPI_THREAD_MULTIPLE},
    {"orphaned_wildcard", orphaned_wildcard},
    {"orphans", orphans},
    {"last_two_wait", last_two_wait},
    {"different_collectives", different_collectives},
    {"different_roots", different_roots},
    {"named_communicator", named_communicator},
    {"window_and_file", window_and_file},
    {"session_left", session_left, no_world},
    {"session_failed", session_failed, no_world},
    {"idle_threads", idle_threads, MPI_THREAD_MULTIPLE},
    {"busy_thread", busy_thread, MPI_THREAD_MULTIPLE},
    {"funneled_busy_thread", busy_thread, MPI_THREAD_FUNNELED},
    {"timer", timer},
    {"one_computes", one_computes},
    {"each_state", each_state},
    {"churn", churn},
};

}  // namespace

int main(int count, char** arguments) {
  return run_scenario(scenarios, count == 2 ? arguments[1] : "");
}
