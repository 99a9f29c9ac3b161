// random_program model SEED   prints the program's number of ranks, and "finishes" or "deadlocks"
// random_program run SEED     is one of those ranks
#include "tests/deadlock/random_program.hpp"

#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <string>

#include "tests/deadlock/open_channels.hpp"

namespace {

constexpr int large_bytes = 300'000;
// Long enough for an attempt at a proof, with the delay that the tests set.
constexpr int sleep_microseconds = 80'000;

class Interpreter {
 public:
  void run(const Step& step) {
    const int peer = step.peer == wildcard ? MPI_ANY_SOURCE : step.peer;
    const int tag = step.tag == wildcard ? MPI_ANY_TAG : step.tag;
    int sum = 0;
    switch (step.action) {
      case Action::send: send(step); break;
      case Action::receive: receive(peer, tag, step.blocks); break;
      case Action::probe: MPI_Probe(peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); break;
      case Action::wait: wait(); break;
      case Action::barrier: MPI_Barrier(MPI_COMM_WORLD); break;
      case Action::allreduce: MPI_Allreduce(&tag, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); break;
      case Action::sleep: usleep(sleep_microseconds); break;
    }
  }

 private:
  char* new_buffer() { return buffers_.emplace_back(std::make_unique<char[]>(large_bytes)).get(); }

  void send(const Step& step) {
    const int bytes = step.mode == Mode::large ? large_bytes : 8;
    const bool is_synchronous = step.mode == Mode::synchronous;
    if (step.blocks) {
      (is_synchronous ? MPI_Ssend : MPI_Send)(new_buffer(), bytes, MPI_CHAR, step.peer, step.tag,
                                              MPI_COMM_WORLD);
    } else {
      (is_synchronous ? MPI_Issend : MPI_Isend)(new_buffer(), bytes, MPI_CHAR, step.peer, step.tag,
                                                MPI_COMM_WORLD, &requests_.emplace_back());
    }
  }

  void receive(int peer, int tag, bool blocks) {
    char* room = new_buffer();
    if (blocks) {
      MPI_Recv(room, large_bytes, MPI_CHAR, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Irecv(room, large_bytes, MPI_CHAR, peer, tag, MPI_COMM_WORLD, &requests_.emplace_back());
    }
  }

  // The calls of the MPI_Wait family take turns.
  void wait() {
    const int count = static_cast<int>(requests_.size());
    std::vector<int> indices(count + 1);
    const std::size_t way = buffers_.size() % 4;
    for (int i = 0; i < count; ++i) {
      MPI_Request* all = requests_.data();
      if (way == 0) MPI_Wait(&all[i], MPI_STATUS_IGNORE);
      if (way == 1) MPI_Waitall(count, all, MPI_STATUSES_IGNORE);
      if (way == 2) MPI_Waitany(count, all, indices.data(), MPI_STATUS_IGNORE);
      if (way == 3) MPI_Waitsome(count, all, &indices[count], indices.data(), MPI_STATUSES_IGNORE);
    }
    requests_.clear();
  }

  std::vector<std::unique_ptr<char[]>> buffers_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const auto seed = static_cast<unsigned>(std::strtoul(arguments[2], nullptr, 10));
  const Program program = Generator(seed).generate();
  if (std::string(arguments[1]) == "model") {
    std::printf("%zu %s\n", program.size(), Model(program).finishes() ? "finishes" : "deadlocks");
    return 0;
  }
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(nullptr, nullptr, seed % 3 == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                  &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (seed % 2 == 0) open_channels();
  Interpreter interpreter;
  for (const Step& step : program.at(rank)) interpreter.run(step);
  MPI_Finalize();
}
