// Sends serialized objects through Boost.MPI, and prints what rank 0 has collected.
#include <boost/mpi/collectives.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/mpi/nonblocking.hpp>
#include <boost/serialization/string.hpp>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a failed test
int main() {
  namespace mpi = boost::mpi;
  const mpi::environment environment;
  const mpi::communicator world;
  const int rank = world.rank();

  // Lengths that the receiver does not know, on both sides of the rendezvous threshold.
  const std::string sent(rank == 0 ? 1000000 : rank, static_cast<char>('a' + rank));
  std::string received;
  mpi::request requests[] = {world.irecv(mpi::any_source, 0, received),
                             world.isend((rank + 1) % world.size(), 0, sent)};
  mpi::wait_all(requests, requests + 2);

  std::vector<std::string> reports;
  mpi::gather(world, received.back() + std::to_string(received.size()), reports, 0);
  const std::string letters = mpi::all_reduce(world, sent.substr(0, 1), std::plus<>());
  const auto product = [](int a, int b) { return a * b; };
  const int evens = mpi::all_reduce(world.split(rank % 2), rank + 2, product);
  if (rank != 0) return 0;
  for (const std::string& report : reports) std::cout << report << ' ';
  std::cout << letters << ' ' << evens << '\n';
}
