// Small programs in which ranks die at chosen points; deaths.sh runs them.
#include <mpi.h>
#include <sys/mman.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <source_location>
#include <string>
#include <thread>
#include <vector>

#include "tests/deadlock/scenario.hpp"

namespace {

const char* argument = "";
constexpr int long_count = 4 << 20;

void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "rank %d: line %u does not hold\n", rank, where.line());
  MPI_Abort(MPI_COMM_WORLD, 99);
}

void die() { raise(SIGKILL); }
bool is_last() { return rank == size - 1; }
void return_errors() { MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN); }

// By their ranks in the communicator.
std::vector<int> listed_by(int (*list)(MPI_Comm, MPI_Group*), MPI_Comm comm = MPI_COMM_WORLD) {
  MPI_Group dead = MPI_GROUP_NULL;
  MPI_Group all = MPI_GROUP_NULL;
  int count = 0;
  expect(list(comm, &dead) == MPI_SUCCESS);
  MPI_Comm_group(comm, &all);
  MPI_Group_size(dead, &count);
  std::vector<int> ranks(count);
  for (int i = 0; i < count; ++i) MPI_Group_translate_ranks(dead, 1, &i, all, &ranks[i]);
  MPI_Group_free(&dead);
  MPI_Group_free(&all);
  return ranks;
}

void await_deaths(std::size_t count, MPI_Comm comm = MPI_COMM_WORLD) {
  while (listed_by(MPIX_Comm_get_failed, comm).size() < count) usleep(1000);
}

void await_file(const char* name) {
  while (access(name, F_OK) != 0) usleep(1000);
}

int wait_for(MPI_Request request) { return MPI_Wait(&request, MPI_STATUS_IGNORE); }

// Rank 0 makes the call that the argument names, and prints how many milliseconds after the last
// rank's death it has returned. Any other ranks stay outside MPI meanwhile.
void needs_the_dead() {
  return_errors();
  const int victim = size - 1;
  MPI_Comm world = MPI_COMM_WORLD;
  std::vector<char> data(long_count);
  char* buffer = data.data();
  MPI_Win window = make_window();
  MPI_Win created = MPI_WIN_NULL;
  MPI_Win_create(buffer, long_count, 1, MPI_INFO_NULL, world, &created);
  for (MPI_Win one : {window, created}) MPI_Win_set_errhandler(one, MPI_ERRORS_RETURN);
  MPI_File file = open_file();
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Comm_group(world, &all);
  for (int i = 0; i < 20; ++i) MPI_Alltoall(MPI_IN_PLACE, 0, MPI_CHAR, buffer, 1, MPI_CHAR, world);
  if (is_last()) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Barrier(world);

  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm made = MPI_COMM_NULL;
  const auto until_error = [](auto call) {
    int code = MPI_SUCCESS;
    while (code == MPI_SUCCESS) code = call();
    return code;
  };
  const std::map<std::string, std::function<int()>> calls{
      {"receive",
       [&] { return MPI_Recv(buffer, 1, MPI_CHAR, victim, 0, world, MPI_STATUS_IGNORE); }},
      {"wildcard",
       [&] { return MPI_Recv(buffer, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE); }},
      {"probe", [&] { return MPI_Probe(victim, 0, world, MPI_STATUS_IGNORE); }},
      {"iprobe",
       [&] {
         return until_error([&, found = 0]() mutable {
           return MPI_Iprobe(victim, 0, world, &found, MPI_STATUS_IGNORE);
         });
       }},
      {"sends",
       [&] {
         return until_error([&] { return MPI_Send(buffer, 1, MPI_CHAR, victim, 0, world); });
       }},
      {"synchronous", [&] { return MPI_Ssend(buffer, 1, MPI_CHAR, victim, 0, world); }},
      {"long", [&] { return MPI_Send(buffer, long_count, MPI_CHAR, victim, 0, world); }},

      {"barrier", [&] { return MPI_Barrier(world); }},
      {"allreduce",
       [&] { return MPI_Allreduce(MPI_IN_PLACE, buffer, long_count, MPI_BYTE, MPI_BOR, world); }},
      {"ibarrier",
       [&] {
         MPI_Ibarrier(world, &request);
         return wait_for(request);
       }},
      {"duplicate", [&] { return MPI_Comm_dup(world, &made); }},
      {"group", [&] { return MPI_Comm_create_group(world, all, 0, &made); }},
      {"fence", [&] { return MPI_Win_fence(0, created); }},
      {"lock", [&] { return MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window); }},
      {"start", [&] { return MPI_Win_start(all, 0, created); }},
      {"get",
       [&] {
         MPI_Win_lock_all(0, created);
         return until_error([&] {
           return MPI_Get(buffer, 1 << 20, MPI_CHAR, victim, 0, 1 << 20, MPI_CHAR, created) |
                  MPI_Win_flush(victim, created);
         });
       }},
      {"write", [&] { return MPI_File_write_all(file, buffer, 1, MPI_CHAR, MPI_STATUS_IGNORE); }},
  };
  if (is_last()) {
    usleep(50'000);
    std::ofstream("death") << std::fixed << MPI_Wtime();
    die();
  } else if (rank == 0) {
    expect(calls.at(argument)() == MPIX_ERR_PROC_FAILED);
    const double now = MPI_Wtime();
    double death = 0;
    std::ifstream("death") >> death;
    std::printf("%s %.1f\n", argument, (now - death) * 1000);
    expect(listed_by(MPIX_Comm_get_failed) == std::vector{victim});
    std::ofstream("done").flush();
  }
  await_file("done");
  expect(MPI_Win_free(&window) == MPI_SUCCESS && MPI_Win_free(&created) == MPI_SUCCESS);
  expect(MPI_File_write_at(file, rank, buffer, 1, MPI_CHAR, MPI_STATUS_IGNORE) == MPI_SUCCESS);
  expect(MPI_File_close(&file) == MPIX_ERR_PROC_FAILED && file == MPI_FILE_NULL);
  MPI_Group_free(&all);
}

// The library reads a page that is not there, and the sender dies in the middle of its copy.
void dies_while_sending() {
  return_errors();
  const int count = std::stoi(argument);
  const std::size_t bytes = (count + 8191UL) / 4096 * 4096;
  auto* pages = static_cast<char*>(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* data = pages + bytes - 4096 - count + 1;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(count, MPI_CHAR, &type);
  MPI_Type_commit(&type);
  for (int i = 0; i < 20; ++i) {
    if (is_last()) MPI_Send(data, 1, type, 0, 0, MPI_COMM_WORLD);
    if (rank == 0) MPI_Recv(data, 1, type, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (is_last()) {
    mprotect(pages + bytes - 4096, 4096, PROT_NONE);
    std::signal(SIGSEGV, [](int) { die(); });
    std::thread([] {
      usleep(100'000);  // The receiver's single copy is only refused such a page.
      die();
    }).detach();
    MPI_Send(data, 1, type, 0, 1, MPI_COMM_WORLD);
    sleep_for_good();
  }
  if (rank == 0)
    expect(MPI_Recv(data, 1, type, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE) ==
           MPIX_ERR_PROC_FAILED);
  await_deaths(1);
  for (int i = 0; i < 1000 && rank < 2; ++i) rank == 0 ? receive_from(1, i + 2) : send_to(0, i + 2);
  MPI_Type_free(&type);
}

void dies_while_accumulating() {
  return_errors();
  constexpr int count = 1024;
  double* base = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(count * sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                   static_cast<void*>(&base), &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  MPI_Win_lock_all(0, window);
  MPI_Barrier(MPI_COMM_WORLD);
  const void* operand = mmap(nullptr, count * sizeof(double), is_last() ? PROT_NONE : PROT_READ,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::signal(SIGSEGV, [](int) {
    usleep(50'000);
    die();
  });
  int code = MPI_SUCCESS;
  while (code == MPI_SUCCESS)
    code = MPI_Accumulate(operand, count, MPI_DOUBLE, 0, 0, count, MPI_DOUBLE, MPI_SUM, window);
  expect(code == MPIX_ERR_PROC_FAILED && MPI_Win_free(&window) == MPI_SUCCESS);
}

void last_words_arrive() {
  return_errors();
  if (rank == 0) send_to(size - 1);
  if (is_last()) {
    receive_from(0);
    for (const int tag : {1, 2}) send_to(0, tag);
    usleep(50'000);
    die();
  }
  await_deaths(1);
  if (rank != 0) return;
  receive_from(size - 1, 2);
  receive_from(MPI_ANY_SOURCE, 1);
  MPI_Status status;
  expect(MPI_Recv(nullptr, 0, MPI_INT, size - 1, 3, MPI_COMM_WORLD, &status) ==
             MPIX_ERR_PROC_FAILED &&
         status.MPI_SOURCE == size - 1);
  expect(MPI_Send(nullptr, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD) == MPIX_ERR_PROC_FAILED);
}

void cancelling_needs_no_answer() {
  return_errors();
  if (is_last()) {
    std::ofstream("rested").flush();
    await_file("done");
    die();
  }
  await_file("rested");
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Issend(nullptr, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  std::ofstream("done").flush();
  expect(wait_for(request) == MPIX_ERR_PROC_FAILED);
}

void wildcards_stay_posted() {
  return_errors();
  std::array<int, 3> values{};
  std::array<MPI_Request, 3> requests{};
  if (rank == 0) {
    for (int i = 0; i < 3; ++i)
      MPI_Irecv(&values[i], 1, MPI_INT, i == 1 ? 1 : MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                &requests[i]);
    send_to(2);
    std::array<MPI_Status, 3> statuses{};
    int index = 0;
    int flag = 1;
    expect(MPI_Wait(requests.data(), MPI_STATUS_IGNORE) == MPIX_ERR_PROC_FAILED_PENDING &&
           requests[0] != MPI_REQUEST_NULL);
    expect(MPI_Test(requests.data(), &flag, MPI_STATUS_IGNORE) == MPIX_ERR_PROC_FAILED_PENDING &&
           flag == 0);
    expect(MPI_Waitany(2, &requests[1], &index, MPI_STATUS_IGNORE) ==
               MPIX_ERR_PROC_FAILED_PENDING &&
           index == 1);
    expect(MPI_Waitall(3, requests.data(), statuses.data()) == MPI_ERR_IN_STATUS);
    expect(statuses[0].MPI_ERROR == MPIX_ERR_PROC_FAILED_PENDING &&
           statuses[1].MPI_ERROR == MPI_ERR_PENDING);
    expect(MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE) ==
           MPIX_ERR_PROC_FAILED);

    int acknowledged = -1;
    expect(listed_by(MPIX_Comm_failure_get_acked).empty());
    expect(MPIX_Comm_ack_failed(MPI_COMM_WORLD, 0, &acknowledged) == MPI_SUCCESS &&
           acknowledged == 0);
    expect(MPIX_Comm_ack_failed(MPI_COMM_WORLD, -1, &acknowledged) == MPI_ERR_ARG);
    expect(MPIX_Comm_ack_failed(MPI_COMM_WORLD, size, &acknowledged) == MPI_SUCCESS &&
           acknowledged == 1);
    expect(listed_by(MPIX_Comm_failure_get_acked) == std::vector{2});
    send_to(1);
    expect(MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE) == MPI_SUCCESS &&
           values == std::array{1, 2, 3});
    return;
  }
  receive_from(0);
  if (rank == 2) die();
  for (const int tag : {1, 2, 3}) send_to(0, tag);
}

void agreement_needs_acknowledgement() {
  return_errors();
  if (rank == 0) die();
  for (const int acknowledging : {0, 2, size}) {
    if (rank < acknowledging) MPIX_Comm_failure_ack(MPI_COMM_WORLD);
    int flag = ~(1 << rank);
    const int code = MPIX_Comm_agree(MPI_COMM_WORLD, &flag);
    expect(code == (acknowledging == size ? MPI_SUCCESS : MPIX_ERR_PROC_FAILED));
    expect(flag == (-(1 << size) | 1) && listed_by(MPIX_Comm_get_failed) == std::vector{0});
  }
}

// Nobody dies, so it works in any job.
void revocation_ends_everything() {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  std::vector<char> data(2UL * long_count);
  std::array<MPI_Request, 4> requests{};
  MPI_Isend(data.data(), long_count, MPI_CHAR, (rank + 1) % size, 0, comm, requests.data());
  MPI_Issend(data.data(), 1, MPI_CHAR, (rank + 1) % size, 0, comm, &requests[1]);
  MPI_Irecv(&data[long_count], 1, MPI_CHAR, MPI_ANY_SOURCE, 1, comm, &requests[2]);
  if (rank > 0) MPI_Ibarrier(comm, &requests[3]);
  MPI_Barrier(MPI_COMM_WORLD);
  int flag = 1;
  if (rank == 0) {
    expect(MPIX_Comm_is_revoked(comm, &flag) == MPI_SUCCESS && flag == 0);
    MPIX_Comm_revoke(comm);
    MPI_Ibarrier(comm, &requests[3]);
  }
  for (MPI_Request request : requests) expect(wait_for(request) == MPIX_ERR_REVOKED);
  expect(MPIX_Comm_is_revoked(comm, &flag) == MPI_SUCCESS && flag == 1);
  for (const int peer : {0, MPI_PROC_NULL}) {
    expect(MPI_Send(&flag, 1, MPI_INT, peer, 0, comm) == MPIX_ERR_REVOKED);
    expect(MPI_Recv(&flag, 1, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE) == MPIX_ERR_REVOKED);
  }
  MPI_Comm made = MPI_COMM_NULL;
  expect(MPI_Iprobe(0, 0, comm, &flag, MPI_STATUS_IGNORE) == MPIX_ERR_REVOKED);
  expect(MPI_Bcast(&flag, 1, MPI_INT, 0, comm) == MPIX_ERR_REVOKED &&
         MPI_Comm_dup(comm, &made) == MPIX_ERR_REVOKED);
  expect(MPIX_Comm_agree(comm, &flag) == MPI_SUCCESS &&
         MPIX_Comm_shrink(comm, &made) == MPI_SUCCESS);
  expect(MPI_Barrier(made) == MPI_SUCCESS);
  MPI_Comm_free(&comm);
  MPI_Comm_free(&made);
}

// Some ranks hear of it before they have finished making the communicator.
void revocation_overtakes_making() {
  return_errors();
  for (int round = 0; round < 100; ++round) {
    MPI_Comm comm = MPI_COMM_NULL;
    round % 2 == 0 ? MPI_Comm_dup(MPI_COMM_WORLD, &comm)
                   : MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
    if (rank == round % size) MPIX_Comm_revoke(comm);
    expect(MPI_Recv(nullptr, 0, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE) ==
           MPIX_ERR_REVOKED);
    MPI_Comm_free(&comm);
  }
}

void receiver_computes_during_revocation() {
  return_errors();
  std::vector<char> data(long_count);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) MPI_Isend(data.data(), long_count, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
  if (rank != 0) return await_file("done");
  MPIX_Comm_revoke(MPI_COMM_WORLD);
  expect(wait_for(request) == MPIX_ERR_REVOKED);
  std::ofstream("done").flush();
}

void intercommunicator_shrinks() {
  return_errors();
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm shrunk = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &inter);
  int flag = 1;
  MPIX_Comm_agree(inter, &flag);
  if (rank == 0) die();
  expect(MPI_Barrier(inter) == MPIX_ERR_PROC_FAILED);
  expect(rank % 2 == 0 || MPI_Barrier(half) == MPI_SUCCESS);
  expect(MPIX_Comm_shrink(inter, &shrunk) == MPI_SUCCESS);
  int sum = 0;
  expect(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, shrunk) == MPI_SUCCESS &&
         sum == (rank % 2 == 0 ? 1 + 3 : 2 + 4));
  for (MPI_Comm* comm : {&half, &inter, &shrunk}) MPI_Comm_free(comm);
}

// The survivors of `comm` and as many new processes as have died, which run the same scenario. With
// a null communicator, this process is one of those.
MPI_Comm refill(MPI_Comm comm, const char* scenario, int wanted) {
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm whole = MPI_COMM_NULL;
  if (comm == MPI_COMM_NULL) {
    MPI_Comm_get_parent(&inter);
  } else {
    MPI_Comm shrunk = MPI_COMM_NULL;
    int survivors = 0;
    MPIX_Comm_shrink(comm, &shrunk);
    MPI_Comm_size(shrunk, &survivors);
    std::array<char, 4096> program{};
    expect(readlink("/proc/self/exe", program.data(), program.size() - 1) > 0);
    std::array arguments{const_cast<char*>(scenario), static_cast<char*>(nullptr)};
    expect(MPI_Comm_spawn(program.data(), arguments.data(), wanted - survivors, MPI_INFO_NULL, 0,
                          shrunk, &inter, MPI_ERRCODES_IGNORE) == MPI_SUCCESS);
    MPI_Comm_free(&shrunk);
  }
  MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
  expect(MPI_Intercomm_merge(inter, comm == MPI_COMM_NULL ? 1 : 0, &whole) == MPI_SUCCESS);
  MPI_Comm_free(&inter);
  return whole;
}

bool is_spawned() {
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  return parent != MPI_COMM_NULL;
}

// The oldest of three dies each time, so in the end replacements replace replacements.
void spawning_replaces_the_dead() {
  return_errors();
  MPI_Comm comm = is_spawned() ? refill(MPI_COMM_NULL, "", 0) : MPI_COMM_WORLD;
  for (int deaths = 0;; ++deaths) {
    int own = 0;
    int flag = 1;
    MPI_Comm_rank(comm, &own);
    expect(MPI_Allreduce(MPI_IN_PLACE, &deaths, 1, MPI_INT, MPI_MAX, comm) == MPI_SUCCESS);
    MPIX_Comm_agree(comm, &flag);
    if (deaths == 5) break;
    if (own == 0) die();
    expect(MPI_Barrier(comm) == MPIX_ERR_PROC_FAILED);
    comm = refill(comm, "spawning_replaces_the_dead", 3);
  }
  std::puts("whole");
}

void replace_lost_host() {
  return_errors();
  if (!is_spawned()) {
    MPI_Barrier(MPI_COMM_WORLD);
    std::ofstream("going").flush();
    await_deaths(2);
  }
  expect(MPI_Barrier(refill(is_spawned() ? MPI_COMM_NULL : MPI_COMM_WORLD, "replace_lost_host",
                            size)) == MPI_SUCCESS);
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  MPI_Get_processor_name(host.data(), &length);
  std::puts(host.data());
}

void threads_all_see_it() {
  return_errors();
  MPI_Barrier(MPI_COMM_WORLD);
  if (is_last()) {
    usleep(50'000);
    die();
  }
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      expect(MPI_Recv(nullptr, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) ==
             MPIX_ERR_PROC_FAILED);
    });
  }
}

// The death comes while the others have no session open.
void later_session_knows() {
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm comm = open_session(session);
  MPI_Comm_size(comm, &size);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
  std::ofstream("rested" + std::to_string(rank)).flush();
  for (int other = 0; other < size; ++other) await_file(("rested" + std::to_string(other)).c_str());
  if (is_last()) die();

  MPI_Group group = MPI_GROUP_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  expect(MPI_Comm_create_from_group(group, "again", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm) ==
         MPIX_ERR_PROC_FAILED);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
}

void survivors_deadlock() {
  return_errors();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) die();
  for (int code = MPI_SUCCESS; code == MPI_SUCCESS;)
    code = MPI_Send(&code, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  int flag = 0;
  rank == 1 ? MPIX_Comm_agree(MPI_COMM_WORLD, &flag)
            : MPI_Recv(nullptr, 0, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The last rank ends in the way that the argument names, and the others print the attribute MPI_FT.
void ends() {
  const std::string how = argument;
  if (how != "fatal") return_errors();
  if (how == "all" || (is_last() && (how == "kill" || how == "fatal"))) die();
  if (is_last() && how == "exit") std::exit(0);
  if (is_last() && how.starts_with("abort"))
    MPI_Abort(how == "abort" ? MPI_COMM_WORLD : MPI_COMM_SELF, 7);
  MPI_Barrier(MPI_COMM_WORLD);
  int* tolerates = nullptr;
  int flag = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, static_cast<void*>(&tolerates), &flag);
  std::printf("%d\n", flag != 0 ? *tolerates : -1);
}

constexpr Scenario scenarios[] = {
    {"needs_the_dead", needs_the_dead},
    {"dies_while_sending", dies_while_sending},
    {"dies_while_accumulating", dies_while_accumulating},
    {"last_words_arrive", last_words_arrive},
    {"cancelling_needs_no_answer", cancelling_needs_no_answer},
    {"wildcards_stay_posted", wildcards_stay_posted},
    {"agreement_needs_acknowledgement", agreement_needs_acknowledgement},
    {"revocation_ends_everything", revocation_ends_everything},
    {"revocation_overtakes_making", revocation_overtakes_making},
    {"receiver_computes_during_revocation", receiver_computes_during_revocation},
    {"intercommunicator_shrinks", intercommunicator_shrinks},
    {"spawning_replaces_the_dead", spawning_replaces_the_dead},
    {"replace_lost_host", replace_lost_host},
    {"threads_all_see_it", threads_all_see_it, MPI_THREAD_MULTIPLE},
    {"later_session_knows", later_session_knows, no_world},
    {"survivors_deadlock", survivors_deadlock},
    {"ends", ends},
};

}  // namespace

int main(int count, char** arguments) {
  if (count > 2) argument = arguments[2];
  return run_scenario(scenarios, count > 1 ? arguments[1] : "");
}
