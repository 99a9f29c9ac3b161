// What the model does not show: waiting, order, lifetimes, equal bits, neighbours and bad input.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/mpi/harness.hpp"

namespace {

MPI_Comm world = MPI_COMM_WORLD;

int class_of(int code) {
  int error_class = 0;
  MPI_Error_class(code, &error_class);
  return error_class;
}

bool on_any_rank(bool fact) {
  int any = fact ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, world);
  return any != 0;
}

// A duplicate that has had enough calls to use shared memory, if it can.
MPI_Comm used_duplicate() {
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(world, &comm));
  for (int i = 0; i < 17; ++i) MPI_Barrier(comm);
  return comm;
}

}  // namespace

MPI_TEST("a barrier waits for the last rank, also when the others have gone to sleep") {
  const bool is_last = rank == size - 1;
  MPI_Request barrier = MPI_REQUEST_NULL;
  int is_over = 0;
  if (!is_last) {
    OK(MPI_Ibarrier(world, &barrier));
    for (int i = 0; i < 10 && is_over == 0; ++i) MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
    OK(MPI_Send(nullptr, 0, MPI_INT, size - 1, 0, world));
  } else {
    for (int i = 0; i < rank; ++i) MPI_Recv(nullptr, 0, MPI_INT, i, 0, world, MPI_STATUS_IGNORE);
    usleep(10000);
    OK(MPI_Ibarrier(world, &barrier));
  }
  REQUIRE(is_over == 0);
  OK(MPI_Wait(&barrier, MPI_STATUS_IGNORE));
}

NONPORTABLE_TEST("ranks may interleave blocking and nonblocking collectives differently") {
  for (int round = 0; round < 40; ++round) {
    int sum = round;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank != round % size) OK(MPI_Barrier(world));
    OK(MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, world, &request));
    if (rank == round % size) OK(MPI_Barrier(world));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    REQUIRE(sum == round * size);
  }
}

MPI_TEST("a root may run far ahead of a slow rank") {
  if (rank == size - 1) usleep(5000);
  int wrong = 0;
  for (int i = 0; i < 300; ++i) {
    int value = rank == 0 ? i : -1;
    MPI_Bcast(&value, 1, MPI_INT, 0, world);
    wrong += value != i ? 1 : 0;
  }
  REQUIRE(wrong == 0);
}

MPI_TEST("ranks that only send may run far ahead, with blocks of any length") {
  constexpr int lengths[] = {1, 1, 300, 1, 300, 300, 300, 1, 20000};
  if (rank == 0) usleep(5000);
  int wrong = 0;
  for (int i = 0; i < 450; ++i) {
    // The first calls have one length, so that the senders fill each of their rings.
    std::vector<int> counts(size);
    std::vector<int> places(size);
    for (int from = 0; from < size; ++from)
      counts[from] = i < 300 ? 1 : i < 380 ? 300 : lengths[(i + from) % 9];
    std::exclusive_scan(counts.begin(), counts.end(), places.begin(), 0);
    const std::vector<int> mine(counts[rank], i + rank);
    std::vector<int> all(places.back() + counts.back());
    OK(MPI_Gatherv(mine.data(), counts[rank], MPI_INT, all.data(), counts.data(), places.data(),
                   MPI_INT, 0, world));
    for (int from = 0; from < size && rank == 0; ++from) {
      wrong += std::count(&all[places[from]], &all[places[from]] + counts[from], i + from) !=
                       counts[from]
                   ? 1
                   : 0;
    }
  }
  REQUIRE(wrong == 0);
}

MPI_TEST("short calls whose data goes one way follow each other, with any root") {
  int wrong = 0;
  for (int i = 0; i < 150; ++i) {
    const int root = i / 40 % size;
    int value = rank == root ? i : -1;
    MPI_Bcast(&value, 1, MPI_INT, root, world);
    wrong += value != i ? 1 : 0;
    const int mine = i + rank;
    std::vector<int> all(size);
    MPI_Gather(&mine, 1, MPI_INT, all.data(), 1, MPI_INT, root, world);
    MPI_Scatter(all.data(), 1, MPI_INT, &value, 1, MPI_INT, root, world);
    wrong += value != mine ? 1 : 0;
    MPI_Reduce(&mine, &value, 1, MPI_INT, MPI_MAX, root, world);
    wrong += rank == root && value != i + size - 1 ? 1 : 0;
    MPI_Exscan(&mine, &value, 1, MPI_INT, MPI_MAX, world);
    wrong += rank > 0 && value != mine - 1 ? 1 : 0;
    value = mine;
    MPI_Scan(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, world);
    wrong += value != (i + mine) * (rank + 1) / 2 ? 1 : 0;
  }
  REQUIRE(wrong == 0);
}

// Some of these calls try single copies, and fall back to messages where those are denied.
MPI_TEST("long blocks that are exchanged again and again arrive whole") {
  if (size > 4) return;
  MPI_Comm comm = used_duplicate();
  MPI_Datatype spread = MPI_DATATYPE_NULL;
  OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spread));
  OK(MPI_Type_commit(&spread));
  const auto length = [](int from, int to) { return from == 1 && to == 0 ? 0 : 70000 + 9 * to; };
  constexpr int room = 70100;
  std::vector<int> counts[2];
  std::vector<int> places;
  for (int peer = 0; peer < size; ++peer) {
    counts[0].push_back(length(rank, peer));
    counts[1].push_back(length(peer, rank));
    places.push_back(peer * room);
  }
  const std::size_t total = std::size_t{room} * size;
  std::vector<int> out(total);
  std::vector<int> in(2 * total);
  int wrong = 0;
  for (int round = 0; round < 28; ++round) {
    const int step = 1 + round % 2;
    MPI_Datatype type = step == 1 ? MPI_INT : spread;
    const auto check = [&](int from, int first, int count, int first_there) {
      for (int i = 0; i < count; ++i)
        wrong += in[std::size_t{1} * step * (first + i)] != round + from + first_there + i ? 1 : 0;
    };
    std::iota(out.begin(), out.end(), round + rank);
    OK(MPI_Alltoallv(out.data(), counts[0].data(), places.data(), MPI_INT, in.data(),
                     counts[1].data(), places.data(), type, comm));
    for (int from = 0; from < size; ++from) check(from, from * room, counts[1][from], rank * room);
    OK(MPI_Allgather(out.data(), 9000, MPI_INT, in.data(), 9000, type, comm));
    for (int from = 0; from < size; ++from) check(from, from * 9000, 9000, 0);
    OK(MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, out.data(), 9000, MPI_INT, comm));
    for (int i = 0; i < 9000 * size; ++i)
      wrong += out[i] != round + i / 9000 + rank * 9000 + i % 9000 ? 1 : 0;
  }
  REQUIRE(wrong == 0);
  OK(MPI_Type_free(&spread));
  OK(MPI_Comm_free(&comm));
}

MPI_TEST("in an alltoallv, one rank's long block arrives among the others' short ones") {
  for (const int longest : {130, 3001, 50000}) {
    const auto length = [&](int from, int to) { return from == size - 1 && to == 0 ? longest : 3; };
    std::vector<int> out;
    std::vector<int> expected;
    std::vector<int> counts[2];
    std::vector<int> places[2];
    for (int peer = 0; peer < size; ++peer) {
      counts[0].push_back(length(rank, peer));
      counts[1].push_back(length(peer, rank));
      places[0].push_back(static_cast<int>(out.size()));
      places[1].push_back(static_cast<int>(expected.size()));
      out.insert(out.end(), counts[0].back(), 100 * rank + peer);
      expected.insert(expected.end(), counts[1].back(), 100 * peer + rank);
    }
    std::vector<int> in(expected.size(), -1);
    OK(MPI_Alltoallv(out.data(), counts[0].data(), places[0].data(), MPI_INT, in.data(),
                     counts[1].data(), places[1].data(), MPI_INT, world));
    REQUIRE(in == expected);
  }
}

MPI_TEST("many nonblocking collectives may be under way, around blocking ones") {
  constexpr int calls = 40;
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(world, &comm));
  std::vector<int> values(calls);
  std::vector<MPI_Request> requests(calls, MPI_REQUEST_NULL);
  for (int i = 0; i < calls; ++i) {
    values[i] = i % 2 == 0 || rank == i % size ? i : -1;
    if (i % 2 != 0) {
      OK(MPI_Ibcast(&values[i], 1, MPI_INT, i % size, comm, &requests[i]));
    } else if (i % 12 == 0) {
      OK(MPI_Allreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_SUM, comm));
    } else {
      OK(MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_SUM, comm, &requests[i]));
    }
  }
  OK(MPI_Comm_free(&comm));
  if (rank % 2 == 0) std::reverse(requests.begin(), requests.end());
  for (MPI_Request& request : requests) OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  for (int i = 0; i < calls; ++i) REQUIRE(values[i] == (i % 2 == 0 ? i * size : i));
}

MPI_TEST("persistent collectives start in any order, and outlive their handles") {
  MPI_Comm comm = used_duplicate();
  MPI_Datatype type = MPI_DATATYPE_NULL;
  OK(MPI_Type_dup(MPI_INT, &type));
  int values[2] = {1, 2};
  MPI_Request requests[2];
  for (int i = 0; i < 2; ++i) {
    OK(MPI_Allreduce_init(MPI_IN_PLACE, &values[i], 1, type, MPI_SUM, comm, MPI_INFO_NULL,
                          &requests[i]));
  }
  OK(MPI_Type_free(&type));
  OK(MPI_Comm_free(&comm));
  if (rank % 2 == 0) std::swap(requests[0], requests[1]);
  for (int run = 0; run < 2; ++run) {
    OK(MPI_Startall(2, requests));
    OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
  }
  REQUIRE(values[0] == size * size);
  REQUIRE(values[1] == 2 * size * size);
  for (MPI_Request& request : requests) OK(MPI_Request_free(&request));
}

MPI_TEST("communicators beyond those that get shared memory work too") {
  if (size > 4) return;
  std::vector<MPI_Comm> comms(20);
  std::generate(comms.begin(), comms.end(), used_duplicate);
  for (MPI_Comm& comm : comms) {
    int sum = 0;
    OK(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm));
    REQUIRE(sum == size * (size - 1) / 2);
    OK(MPI_Comm_free(&comm));
  }
}

MPI_TEST("a sum has the same bits on every rank, whatever its length, form and route") {
  constexpr int longest = 20000;
  std::vector<double> mine(longest);
  for (int i = 0; i < longest; ++i) mine[i] = std::ldexp(1.0 / (3 + rank + i), (rank * 7 + i) % 30);
  MPI_Comm fresh = MPI_COMM_NULL;
  OK(MPI_Comm_dup(world, &fresh));
  std::vector<double> reference(longest);
  OK(MPI_Reduce(mine.data(), reference.data(), longest, MPI_DOUBLE, MPI_SUM, size / 2, fresh));
  OK(MPI_Bcast(reference.data(), longest, MPI_DOUBLE, size / 2, fresh));
  MPI_Comm used = used_duplicate();
  for (MPI_Comm comm : {fresh, used}) {
    for (const int count : {1, 7, 200, longest}) {
      std::vector<double> sum(count);
      OK(MPI_Allreduce(mine.data(), sum.data(), count, MPI_DOUBLE, MPI_SUM, comm));
      REQUIRE(std::equal(sum.begin(), sum.end(), reference.begin()));
    }
  }
  OK(MPI_Comm_free(&fresh));
  OK(MPI_Comm_free(&used));
}

MPI_TEST("a scan has the same bits, whatever its length and route") {
  constexpr int longest = 20000;
  std::vector<double> mine(longest);
  for (int i = 0; i < longest; ++i) mine[i] = std::ldexp(1.0 / (3 + rank + i), (rank * 7 + i) % 30);
  MPI_Comm used = used_duplicate();
  for (const auto scan : {MPI_Scan, MPI_Exscan}) {
    std::vector<double> reference(longest);
    OK(scan(mine.data(), reference.data(), longest, MPI_DOUBLE, MPI_SUM, used));
    for (const int count : {1, 50, 200}) {
      std::vector<double> sum(count);
      OK(scan(mine.data(), sum.data(), count, MPI_DOUBLE, MPI_SUM, used));
      REQUIRE(std::equal(sum.begin(), sum.end(), reference.begin()));
    }
  }
  OK(MPI_Comm_free(&used));
}

MPI_TEST("MPI_MAXLOC works on pairs with padding") {
  struct Pair {
    double value;
    int index;
  };
  for (const int count : {1, 9000}) {
    std::vector<Pair> pairs(count);
    for (int i = 0; i < count; ++i) pairs[i] = {rank == i % size ? 2.0 : 1.0, rank};
    OK(MPI_Allreduce(MPI_IN_PLACE, pairs.data(), count, MPI_DOUBLE_INT, MPI_MAXLOC, world));
    int wrong = 0;
    for (int i = 0; i < count; ++i)
      wrong += pairs[i].value != 2 || pairs[i].index != i % size ? 1 : 0;
    REQUIRE(wrong == 0);
  }
}

MPI_TEST("on a grid, each block comes from the opposite direction") {
  for (const int is_periodic : {0, 1}) {
    MPI_Comm line = MPI_COMM_NULL;
    OK(MPI_Cart_create(world, 1, &size, &is_periodic, 0, &line));
    const int out[] = {10 + 100 * rank, 20 + 100 * rank};
    std::vector<int> in = {-1, -1};
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Ineighbor_alltoall(out, 1, MPI_INT, in.data(), 1, MPI_INT, line, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    REQUIRE(in[0] == (is_periodic || rank > 0 ? 20 + 100 * previous : -1));
    REQUIRE(in[1] == (is_periodic || next > 0 ? 10 + 100 * next : -1));
    OK(MPI_Comm_free(&line));
  }
}

MPI_TEST("the neighbourhood collectives follow a graph with repeated edges") {
  const int sources[] = {previous, previous, next};
  const int destinations[] = {next, next, previous};
  MPI_Comm graph = MPI_COMM_NULL;
  OK(MPI_Dist_graph_create_adjacent(world, 3, sources, MPI_UNWEIGHTED, 3, destinations,
                                    MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph));
  const int out[] = {10 * rank, 10 * rank + 1, 10 * rank + 2};
  const int ones[] = {1, 1, 1};
  const int forwards[] = {0, 1, 2};
  const int backwards[] = {2, 1, 0};
  std::vector<int> in(3);
  OK(MPI_Neighbor_allgather(out, 1, MPI_INT, in.data(), 1, MPI_INT, graph));
  REQUIRE(in == std::vector{10 * previous, 10 * previous, 10 * next});
  OK(MPI_Neighbor_allgatherv(out, 1, MPI_INT, in.data(), ones, backwards, MPI_INT, graph));
  REQUIRE(in == std::vector{10 * next, 10 * previous, 10 * previous});
  OK(MPI_Neighbor_alltoallv(out, ones, forwards, MPI_INT, in.data(), ones, backwards, MPI_INT,
                            graph));
  REQUIRE(in == std::vector{10 * next + 2, 10 * previous + 1, 10 * previous});

  const MPI_Count wide_ones[] = {1, 1, 1};
  const MPI_Aint offsets[] = {0, 4, 8};
  const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
  MPI_Aint addresses[3];
  for (int i = 0; i < 3; ++i) MPI_Get_address(&in[i], &addresses[i]);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Neighbor_alltoallw_init_c(out, wide_ones, offsets, types, MPI_BOTTOM, wide_ones, addresses,
                                   types, graph, MPI_INFO_NULL, &request));
  OK(MPI_Start(&request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  REQUIRE(in == std::vector{10 * previous, 10 * previous + 1, 10 * next + 2});
  OK(MPI_Request_free(&request));
  OK(MPI_Comm_free(&graph));
}

MPI_TEST("a bad argument is an error, and takes no turn") {
  int one = 1;
  int sum = 0;
  double real = 1;
  REQUIRE(class_of(MPI_Barrier(MPI_COMM_NULL)) == MPI_ERR_COMM);
  REQUIRE(class_of(MPI_Ibarrier(world, nullptr)) == MPI_ERR_ARG);
  if (rank == 0) {
    REQUIRE(class_of(MPI_Bcast(&one, 1, MPI_INT, size, world)) == MPI_ERR_ROOT);
    REQUIRE(class_of(MPI_Bcast(&one, 1, MPI_INT, MPI_ROOT, world)) == MPI_ERR_ROOT);
    REQUIRE(class_of(MPI_Bcast(&one, -1, MPI_INT, 0, world)) == MPI_ERR_COUNT);
    REQUIRE(class_of(MPI_Bcast(nullptr, 1, MPI_INT, 0, world)) == MPI_ERR_BUFFER);
    REQUIRE(class_of(MPI_Bcast(&one, 1, MPI_DATATYPE_NULL, 0, world)) == MPI_ERR_TYPE);
    REQUIRE(class_of(MPI_Allreduce(&one, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, world)) ==
            MPI_ERR_BUFFER);
    REQUIRE(class_of(MPI_Scan(&one, &sum, 1, MPI_INT, MPI_OP_NULL, world)) == MPI_ERR_OP);
    REQUIRE(class_of(MPI_Reduce(&one, &sum, 1, MPI_INT, MPI_REPLACE, 0, world)) == MPI_ERR_OP);
    REQUIRE(class_of(MPI_Exscan(MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_BXOR, world)) ==
            MPI_ERR_OP);
    REQUIRE(class_of(MPI_Allgatherv(&one, 1, MPI_INT, &sum, nullptr, nullptr, MPI_INT, world)) ==
            MPI_ERR_ARG);
    REQUIRE(class_of(MPI_Neighbor_allgather(&one, 1, MPI_INT, &sum, 1, MPI_INT, world)) ==
            MPI_ERR_TOPOLOGY);
  }
  OK(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, world));
  REQUIRE(sum == size);
}

NONPORTABLE_TEST("ranks that disagree on a length get MPI_ERR_TRUNCATE, and nothing is overrun") {
  if (size == 1) return;
  constexpr int guard = 0x55;
  // The odd rank's length and the others'. Some pairs lie across the change of algorithm.
  const std::pair<int, int> lengths[] = {{1, 2},      {600, 8},    {8, 300000 / size},
                                         {300000, 8}, {8, 300000}, {290000, 300000}};
  for (const auto& [odd, usual] : lengths) {
    const int length = rank == size - 1 ? odd : usual;
    const auto check = [&](const char* name, int blocks, auto call) {
      INFO(name << " of " << odd << " and " << usual << " bytes");
      const std::size_t room = std::size_t{1} * blocks * length;
      const Bytes out(room, 1);
      Bytes in(room + 64, guard);
      const int error_class = class_of(call(out.data(), in.data()));
      REQUIRE((error_class == MPI_SUCCESS || error_class == MPI_ERR_TRUNCATE));
      REQUIRE(std::count(in.end() - 64, in.end(), guard) == 64);
      REQUIRE(on_any_rank(error_class == MPI_ERR_TRUNCATE));
    };
    check("broadcast", 1,
          [&](const void*, void* in) { return MPI_Bcast(in, length, MPI_BYTE, 0, world); });
    check("allreduce", 1, [&](const void* out, void* in) {
      return MPI_Allreduce(out, in, length, MPI_BYTE, MPI_BOR, world);
    });
    check("scan", 1, [&](const void* out, void* in) {
      return MPI_Scan(out, in, length, MPI_BYTE, MPI_BOR, world);
    });
    if (std::max(odd, usual) * size > 1000000) continue;
    check("allgather", size, [&](const void* out, void* in) {
      return MPI_Allgather(out, length, MPI_BYTE, in, length, MPI_BYTE, world);
    });
    check("alltoall", size, [&](const void* out, void* in) {
      return MPI_Alltoall(out, length, MPI_BYTE, in, length, MPI_BYTE, world);
    });
    const std::vector<int> counts(size, length);
    std::vector<int> places(size);
    std::exclusive_scan(counts.begin(), counts.end(), places.begin(), 0);
    check("gatherv", size, [&](const void* out, void* in) {
      return MPI_Gatherv(out, length, MPI_BYTE, in, counts.data(), places.data(), MPI_BYTE, 0,
                         world);
    });
    check("scatterv", size, [&](const void* out, void* in) {
      return MPI_Scatterv(out, counts.data(), places.data(), MPI_BYTE, in, length, MPI_BYTE, 0,
                          world);
    });
    check("alltoallv", size, [&](const void* out, void* in) {
      return MPI_Alltoallv(out, counts.data(), places.data(), MPI_BYTE, in, counts.data(),
                           places.data(), MPI_BYTE, world);
    });
    check("reduce-scatter", size, [&](const void* out, void* in) {
      return MPI_Reduce_scatter_block(out, in, length, MPI_BYTE, MPI_BOR, world);
    });
  }
}

// It runs only where the ranks share memory: over messages these mistakes are deadlocks.
TEST_CASE_METHOD(Ranks, "ranks in different collectives on one host are told so", "[.shared]") {
  MPI_Comm comm = used_duplicate();
  int value = 0;
  if (rank == 0) {
    OK(MPI_Bcast(&value, 0, MPI_INT, 0, comm));
  } else {
    REQUIRE(class_of(MPI_Barrier(comm)) == MPI_ERR_OTHER);
  }
  REQUIRE(class_of(MPI_Bcast(&value, 1, MPI_INT, next, comm)) == MPI_ERR_ROOT);
  REQUIRE(class_of(MPI_Scatter(nullptr, 0, MPI_INT, &value, 1, MPI_INT, next, comm)) ==
          MPI_ERR_ROOT);
  if (rank == 0) {
    OK(MPI_Gather(&rank, 1, MPI_INT, nullptr, 0, MPI_INT, 1, comm));
  } else {
    REQUIRE(class_of(MPI_Scan(&rank, &value, 1, MPI_INT, MPI_SUM, comm)) == MPI_ERR_OTHER);
  }
  OK(MPI_Barrier(comm));
  OK(MPI_Comm_free(&comm));
}
