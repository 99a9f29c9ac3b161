// Programs that look stuck for a long time, and then finish.
#include <fcntl.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "tests/deadlock/open_channels.hpp"
#include "tests/deadlock/scenario.hpp"

namespace {

// Time for several attempts at a proof, with the delay that the tests set.
constexpr std::chrono::milliseconds long_time(400);

void linger() { std::this_thread::sleep_for(long_time); }

template <class Step>
void keep_doing(Step step) {
  const auto end = std::chrono::steady_clock::now() + long_time;
  while (std::chrono::steady_clock::now() < end) step();
}

void sleeping() {
  if (rank == 0) linger();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == size - 1) linger();
}

void computing() {
  if (rank == 0) keep_doing([] {});
  MPI_Barrier(MPI_COMM_WORLD);
}

void reading() {
  if (rank == 0) require(std::getchar() == 'x');
  MPI_Barrier(MPI_COMM_WORLD);
}

// Rank 1 has long said that it waits when it is stopped, and then a message for it is on its way.
void stopped() {
  int process = getpid();
  MPI_Bcast(&process, 1, MPI_INT, 1, MPI_COMM_WORLD);
  if (rank == 1) {
    receive_from(0);
    return send_to(0);
  }
  linger();
  kill(process, SIGSTOP);
  std::jthread rescuer([&] {
    linger();
    kill(process, SIGCONT);
  });
  send_to(1);
  receive_from(1);
}

void late_thread() {
  const std::jthread late([] {
    if (rank != 0) return;
    linger();
    send_to(1);
  });
  receive_from(1 - rank);
  if (rank == 1) send_to(0);
}

// The only other rank is finalizing all the while.
void late_thread_sends_to_itself() {
  if (rank != 0) return;
  const std::jthread late([] {
    linger();
    send_to(0);
  });
  receive_from(MPI_ANY_SOURCE);
}

void wait_until_cancelled(MPI_Request request) {
  MPI_Status status;
  MPI_Wait(&request, &status);
  int cancelled = 0;
  MPI_Test_cancelled(&status, &cancelled);
  require(cancelled != 0);
}

void late_thread_cancels() {
  if (rank != 0) return;
  MPI_Request request = start_receive(1);
  const std::jthread late([&] {
    linger();
    MPI_Cancel(&request);
  });
  wait_until_cancelled(request);
}

// At first all ranks only listen, and later one listens while the others finalize.
void listener() {
  MPI_Request request = start_receive(MPI_ANY_SOURCE);
  const std::jthread listening(wait_until_cancelled, request);
  linger();
  if (rank == 0) linger();
  MPI_Cancel(&request);
}

// Whenever one looks, each thread is likely to be waiting on a futex with no timeout.
void semaphores() {
  sem_t turns[2];
  for (sem_t& turn : turns) sem_init(&turn, 0, 0);
  std::atomic<bool> is_over = false;
  const std::jthread second([&] {
    while (sem_wait(&turns[1]) == 0 && !is_over) sem_post(&turns[0]);
  });
  const std::jthread first([&] {
    keep_doing([&] {
      sem_post(&turns[1]);
      sem_wait(&turns[0]);
    });
    is_over = true;
    sem_post(&turns[1]);
    send_to(1 - rank);
  });
  receive_from(1 - rank);
}

// The futex is private and has no timeout, but a signal handler will wake it.
void signal_handler() {
  static sem_t helper_has_ended;
  sem_init(&helper_has_ended, 0, 0);
  std::signal(SIGCHLD, [](int /*signal*/) { sem_post(&helper_has_ended); });
  if (fork() == 0) {
    linger();
    _exit(0);
  }
  const std::jthread late([] {
    while (sem_wait(&helper_has_ended) != 0) {
    }
    send_to(1 - rank);
  });
  receive_from(1 - rank);
}

// The futex has no timeout, but it is another process that will wake it.
void shared_semaphore() {
  auto* ready = static_cast<sem_t*>(
      mmap(nullptr, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  sem_init(ready, 1, 0);
  if (fork() == 0) {
    linger();
    _exit(sem_post(ready));
  }
  const std::jthread late([&] {
    sem_wait(ready);
    send_to(1 - rank);
  });
  receive_from(1 - rank);
  wait(nullptr);
}

// The pages that are sent are never touched, so only the receiver needs the memory.
void huge_transfer() {
  constexpr MPI_Count bytes = MPI_Count{1} << 31;
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(data != MAP_FAILED);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    MPI_Isend_c(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  } else {
    MPI_Recv_c(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

void huge_channel_transfer() {
  open_channels();
  huge_transfer();
}

void sent_before_finalize() {
  static std::vector<char> data(1 << 20);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    send_to(1);
    MPI_Isend(data.data(), 1 << 20, MPI_CHAR, 1, 1, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  } else {
    linger();
    MPI_Recv(data.data(), 1 << 20, MPI_CHAR, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    receive_from(0);
  }
}

// The queue to the busy rank is full, and flow control holds the rest back.
void flood() {
  constexpr int messages = 40'000;
  if (rank == 1) linger();
  for (int i = 0; i < messages; ++i) rank == 0 ? send_to(1) : receive_from(0);
}

// Rank 0 is inside MPI_Finalize all the while, but it is not finalizing.
void delete_callback() {
  const auto talk = [](MPI_Comm, int, void*, void*) -> int {
    receive_from(2);
    send_to(1);
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, talk, &key, nullptr);
  if (rank == 0) MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  if (rank == 1) receive_from(0);
  if (rank == 2) linger();
  if (rank == 2) send_to(0);
}

// For long, rank 0 has no session open while the others wait for it.
void sessions() {
  for (int round = 0; round < 2; ++round) {
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Comm comm = open_session(session);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    if (rank == 0) linger();
  }
}

// Rank 0 waits in MPI_Finalize while its session is still at work.
void session_beside_finalize() {
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &size);
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm comm = open_session(session);
  std::thread late([&] {
    if (rank != 0) return;
    linger();
    send_to(1, 0, comm);
  });
  if (rank == 1) receive_from(0, 0, comm);
  MPI_Finalize();
  late.join();
  MPI_Session_finalize(&session);
}

void held_lock() {
  MPI_Win window = make_window();
  for (int holder = 1; holder <= 2; ++holder) {
    if (rank == holder) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    if (rank == holder) MPI_Win_flush(0, window);
    if (holder == 1) MPI_Barrier(MPI_COMM_WORLD);
  }
  if (rank == 1) linger();
  if (rank != 0) MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
}

// Another process has locked the file. No call waits for that, but rank 1 waits for its end.
void locked_file() {
  MPI_File file = open_file();
  MPI_File_set_atomicity(file, 1);
  if (rank == 0) {
    int ready[2];
    require(pipe(ready) == 0);
    if (fork() == 0) {
      require(lockf(open("data", O_RDWR), F_LOCK, 0) == 0 && write(ready[1], "", 1) == 1);
      linger();
      _exit(0);
    }
    require(read(ready[0], ready, 1) == 1);
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iwrite_at_all(file, rank, "x", rank == 0 ? 1 : 0, MPI_CHAR, &request);
  if (rank == 0) receive_from(1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 1) send_to(0);
  MPI_File_close(&file);
}

constexpr Scenario scenarios[] = {
    {"sleeping", sleeping},
    {"computing", computing},
    {"reading", reading},
    {"stopped", stopped, MPI_THREAD_FUNNELED},
    {"late_thread", late_thread, MPI_THREAD_MULTIPLE},
    {"late_thread_sends_to_itself", late_thread_sends_to_itself, MPI_THREAD_MULTIPLE},
    {"late_thread_cancels", late_thread_cancels, MPI_THREAD_MULTIPLE},
    {"listener", listener, MPI_THREAD_MULTIPLE},
    {"semaphores", semaphores, MPI_THREAD_MULTIPLE},
    {"shared_semaphore", shared_semaphore, MPI_THREAD_MULTIPLE},
    {"signal_handler", signal_handler, MPI_THREAD_MULTIPLE},
    {"huge_transfer", huge_transfer},
    {"huge_channel_transfer", huge_channel_transfer},
    {"sent_before_finalize", sent_before_finalize},
    {"flood", flood},
    {"delete_callback", delete_callback},
    {"sessions", sessions, no_world},
    {"session_beside_finalize", session_beside_finalize, no_world},
    {"held_lock", held_lock},
    {"locked_file", locked_file},
};

}  // namespace

int main(int count, char** arguments) {
  return run_scenario(scenarios, count == 2 ? arguments[1] : "");
}
