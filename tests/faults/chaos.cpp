// Usage: chaos SEED DEATHS [wait]
//
// Ranks take steps of mixed traffic until so many of them have died, and a few more. After each
// step they agree on whether it worked, and shrink if not. The seed chooses the victims, and timers
// kill them: in MPI_Init, in the traffic, or while the others recover. With `wait`, the deaths come
// from outside, once the file "going" exists.
//
// Each survivor prints a digest of all that it has agreed on.
#include <mpi.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tests/faults/traffic.hpp"

namespace {

void die_after(long microseconds) {
  sigevent kill{.sigev_signo = SIGKILL, .sigev_notify = SIGEV_SIGNAL};
  timer_t timer{};
  const itimerspec delay{{}, {microseconds / 1'000'000, microseconds % 1'000'000 * 1000 + 1}};
  if (timer_create(CLOCK_MONOTONIC, &kill, &timer) != 0 ||
      timer_settime(timer, 0, &delay, nullptr) != 0)
    std::abort();
}

class History {
 public:
  void add(std::uint64_t value) { digest_ = (digest_ ^ value) * 0x100000001b3; }

  // Its first `count` members, by their ranks in MPI_COMM_WORLD. It frees the group.
  void add(MPI_Group group, int count) {
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int member = 0; member < count; ++member) {
      int rank = 0;
      MPI_Group_translate_ranks(group, 1, &member, world, &rank);
      add(rank);
    }
    MPI_Group_free(&world);
    MPI_Group_free(&group);
  }

  std::uint64_t digest() const { return digest_; }

 private:
  std::uint64_t digest_ = 1;
};

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

// Everybody must then list the same ranks as dead, in the same order.
MPI_Comm shrink(MPI_Comm comm, bool blocks, History& history) {
  MPI_Comm shrunk = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  const int code =
      blocks ? MPIX_Comm_shrink(comm, &shrunk) : MPIX_Comm_ishrink(comm, &shrunk, &request);
  if (code != MPI_SUCCESS || MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS) std::abort();
  MPI_Group group = MPI_GROUP_NULL;
  MPIX_Comm_get_failed(comm, &group);
  history.add(group, size_of(comm) - size_of(shrunk));
  MPI_Comm_group(shrunk, &group);
  history.add(group, size_of(shrunk));
  if (comm != MPI_COMM_WORLD) MPI_Comm_free(&comm);
  return shrunk;
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  const std::uint64_t seed = std::stoull(arguments[1]);
  const int deaths = std::stoi(arguments[2]);
  const int rank = std::stoi(std::getenv("PMI_RANK"));
  std::vector<int> ranks(std::stoi(std::getenv("PMI_SIZE")));
  std::iota(ranks.begin(), ranks.end(), 0);
  std::mt19937_64 random(seed);
  std::ranges::shuffle(ranks, random);
  const auto place = std::ranges::find(ranks, rank) - ranks.begin();
  const bool is_victim = count == 3 && place < deaths;

  random.seed(seed * 64 + place);
  const auto below = [&](long limit) { return static_cast<long>(random() % limit); };
  const bool dies_in_recovery = is_victim && place > 0 && below(3) > 0;
  if (is_victim && below(16) == 0) die_after(below(40'000));
  MPI_Init(nullptr, nullptr);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (is_victim) die_after(dies_in_recovery ? 1'000'000 : below(250'000));

  MPI_Comm comm = MPI_COMM_WORLD;
  History history;
  for (int step = 0, steps_left = 8; steps_left > 0; ++step) {
    const bool has_worked = take_traffic_step(comm, seed * 1'000'000 + step, step % 4 == 3);
    if (!has_worked && dies_in_recovery) die_after(below(1L << below(13)));
    if (step == 5 && rank == 0) std::ofstream("going").flush();

    // Each survivor clears a bit of its own.
    int flag = ~(2 << rank) & (has_worked ? ~0 : ~1);
    const bool is_whole = is_success(MPIX_Comm_agree(comm, &flag));
    if ((flag & 2 << rank) != 0) std::abort();
    history.add(flag);
    history.add(is_whole ? 1 : 0);
    if (!is_whole || (flag & 1) == 0) {
      comm = shrink(comm, step % 2 == 0, history);
    } else if (size_of(comm) == std::ssize(ranks) - deaths) {
      --steps_left;
    }
  }
  std::printf("%d survivors, whose history is %lx\n", size_of(comm), history.digest());
  MPI_Comm_free(&comm);
  return MPI_Finalize();
}
