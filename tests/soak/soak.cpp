// soak SECONDS: threads of each rank use most of MPI at once, again and again. It fails if a
// payload is wrong, or if memory or descriptors keep growing. Its files go in the working
// directory.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "tests/soak/activities.hpp"

namespace {

constexpr int thread_count = 3;
constexpr int stretches = 12;

// Sizes are in KiB.
struct Usage {
  long heap = 0;
  long address_space = 0;
  long resident = 0;
  long descriptors = 0;
};

Usage measure() {
  Usage usage;
  usage.heap = static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1024;
  std::ifstream("/proc/self/statm") >> usage.address_space >> usage.resident;
  usage.address_space *= getpagesize() / 1024;
  usage.resident *= getpagesize() / 1024;
  usage.descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  return usage;
}

// A leak shows in most stretches. A pool that reaches a new peak shows in a few.
long median_growth(const std::vector<Usage>& history, long Usage::* part) {
  std::vector<long> steps;
  for (std::size_t i = 1; i < history.size(); ++i) {
    steps.push_back(history[i].*part - history[i - 1].*part);
  }
  std::ranges::sort(steps);
  return steps[steps.size() / 2];
}

void run_round(const std::vector<MPI_Comm>& comms, std::uint32_t number, int job) {
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      Round round(comms[thread], number * thread_count + thread,
                  "soak-" + std::to_string(job) + "-" + std::to_string(thread));
      for (std::size_t left = activities().size(); left > 0; --left) {
        activities()[round.draw(static_cast<int>(activities().size()))](round);
        MPI_Barrier(round.comm);  // It keeps one activity's messages out of the next's wildcards.
      }
    });
  }
}

bool all_have_reached(double time) {
  int has_reached = MPI_Wtime() >= time ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &has_reached, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  return has_reached != 0;
}

void report(std::uint32_t rounds, Usage usage) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(MPI_IN_PLACE, &usage, sizeof usage / sizeof(long), MPI_LONG, MPI_MAX,
                MPI_COMM_WORLD);
  if (rank != 0) return;
  std::printf(
      "%8u rounds: heap %ld KiB, address space %ld KiB, resident %ld KiB, %ld descriptors\n",
      rounds, usage.heap, usage.address_space, usage.resident, usage.descriptors);
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
  int provided = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_MULTIPLE, &provided);
  const double seconds = count == 2 ? std::atof(arguments[1]) : 0;
  require(seconds > 0, "the one argument is a number of seconds");
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  int job = getpid();
  MPI_Bcast(&job, 1, MPI_INT, 0, MPI_COMM_WORLD);
  std::vector<MPI_Comm> comms(thread_count);
  for (MPI_Comm& comm : comms) MPI_Comm_dup(MPI_COMM_WORLD, &comm);

  // Connections and pools are made on first use, however slow the machine.
  std::uint32_t rounds = 0;
  while (rounds < 12) run_round(comms, rounds++, job);
  std::vector<Usage> history;
  history.reserve(stretches);
  const double start = MPI_Wtime();
  for (int stretch = 1; stretch <= stretches; ++stretch) {
    do {
      run_round(comms, rounds++, job);
    } while (!all_have_reached(start + seconds * stretch / stretches));
    report(rounds, history.emplace_back(measure()));
  }
  require(median_growth(history, &Usage::heap) < 16, "the heap stays flat");
  // The sanitizers hold on to freed memory.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  require(median_growth(history, &Usage::address_space) < 256, "the address space stays flat");
#endif
  require(median_growth(history, &Usage::descriptors) < 1, "the descriptors stay flat");

  for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);
  return MPI_Finalize();
}
