// Collectives with too little data, and with very many under way.
#include <numeric>

#include "tests/mpi/harness.hpp"

namespace {

// The ranks that are given too little need not be all, but there must be one.
void require_refusal(int code) {
  REQUIRE((code == MPI_SUCCESS || code == MPI_ERR_TRUNCATE));
  int is_refused = code == MPI_SUCCESS ? 0 : 1;
  OK(MPI_Allreduce(MPI_IN_PLACE, &is_refused, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
  REQUIRE(is_refused == 1);
}

}  // namespace

NONPORTABLE_TEST("too little data is an error, at every length and from any rank") {
  for (const int room : {3, 20'000}) {
    for (const int miser : {0, size - 1}) {
      INFO("room for " << room << ", and rank " << miser << " gives less");
      const std::vector<int> out(static_cast<std::size_t>(room) * size);
      std::vector<int> in(out.size());
      const int given = rank == miser ? room - 1 : room;
      const std::vector<int> rooms(size, room);
      const std::vector<int> gifts(size, given);
      std::vector<int> places(size);
      std::exclusive_scan(rooms.begin(), rooms.end(), places.begin(), 0);
      const auto world = MPI_COMM_WORLD;  // NOLINT(misc-misplaced-const): a pointer in some ABIs
      require_refusal(MPI_Gather(out.data(), given, MPI_INT, in.data(), room, MPI_INT, 0, world));
      require_refusal(MPI_Gatherv(out.data(), given, MPI_INT, in.data(), rooms.data(),
                                  places.data(), MPI_INT, 0, world));
      require_refusal(
          MPI_Scatter(out.data(), given, MPI_INT, in.data(), room, MPI_INT, miser, world));
      require_refusal(MPI_Scatterv(out.data(), gifts.data(), places.data(), MPI_INT, in.data(),
                                   room, MPI_INT, miser, world));
      require_refusal(MPI_Allgather(out.data(), given, MPI_INT, in.data(), room, MPI_INT, world));
      require_refusal(MPI_Allgatherv(out.data(), given, MPI_INT, in.data(), rooms.data(),
                                     places.data(), MPI_INT, world));
      require_refusal(MPI_Alltoall(out.data(), given, MPI_INT, in.data(), room, MPI_INT, world));
      require_refusal(MPI_Alltoallv(out.data(), gifts.data(), places.data(), MPI_INT, in.data(),
                                    rooms.data(), places.data(), MPI_INT, world));
    }
  }
}

MPI_TEST("hundreds of nonblocking collectives are under way at once, and end in any order") {
  constexpr int count = 600;
  std::vector<int> values(count);
  std::vector<MPI_Request> requests(count);
  for (int i = 0; i < count; ++i) {
    const int root = i % size;
    values[i] = i % 3 != 0 || rank == root ? i : -1;
    OK(i % 3 == 0 ? MPI_Ibcast(&values[i], 1, MPI_INT, root, MPI_COMM_WORLD, &requests[i])
                  : MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                                   &requests[i]));
  }
  for (int i = count - 1; i >= 0; --i) {
    OK(MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
    REQUIRE(values[i] == (i % 3 == 0 ? i : i * size));
  }
}
