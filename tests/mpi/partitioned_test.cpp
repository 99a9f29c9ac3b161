// Partitioned communication, around the ring.
#include "tests/mpi/harness.hpp"

namespace {

struct Pair {
  ~Pair() {
    for (MPI_Request& request : requests) MPI_Request_free(&request);
  }
  void start() { OK(MPI_Startall(2, requests)); }
  int finish() { return MPI_Waitall(2, requests, statuses); }

  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Request& send = requests[0];
  MPI_Request& receive = requests[1];
  MPI_Status statuses[2] = {};
};

int has_arrived(MPI_Request request, int partition) {
  int flag = -1;
  OK(MPI_Parrived(request, partition, &flag));
  return flag;
}

}  // namespace

MPI_TEST("the two sides may cut the data differently, round after round") {
  for (const int length : {0, 561, 561 * 9000}) {
    Bytes out(length);
    Bytes in(length);
    Pair pair;
    OK(MPI_Psend_init(out.data(), 17, length / 17, MPI_BYTE, next, 4, MPI_COMM_WORLD, MPI_INFO_NULL,
                      &pair.send));
    OK(MPI_Precv_init(in.data(), 33, length / 33, MPI_BYTE, previous, 4, MPI_COMM_WORLD,
                      MPI_INFO_NULL, &pair.receive));
    for (int round = 0; round < 3; ++round) {
      pair.start();
      const Bytes fresh = pattern(length, rank + round);
      std::copy(fresh.begin(), fresh.end(), out.begin());
      const int scattered[] = {16, 0, 15};
      OK(MPI_Pready_list(3, scattered, pair.send));
      OK(MPI_Pready_range(1, 14, pair.send));
      OK(pair.finish());
      REQUIRE((in == pattern(length, previous + round)));
      REQUIRE(pair.statuses[1].MPI_SOURCE == previous);
      REQUIRE(count_in(pair.statuses[1]) == length);
    }
  }
}

MPI_TEST("a partition arrives before the rest, even if it ends inside an element with gaps") {
  // Two elements of three integers each, of which the sender's partitions hold two.
  MPI_Datatype spaced = MPI_DATATYPE_NULL;
  OK(MPI_Type_vector(3, 1, 2, MPI_INT, &spaced));
  OK(MPI_Type_commit(&spaced));
  const int out[] = {1, 2, 3, 4, 5, 6};
  std::vector<int> in(10);
  Pair pair;
  OK(MPI_Psend_init(out, 3, 2, MPI_INT, next, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &pair.send));
  OK(MPI_Precv_init(in.data(), 2, 1, spaced, previous, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                    &pair.receive));
  OK(MPI_Type_free(&spaced));
  pair.start();
  OK(MPI_Pready_range(1, 2, pair.send));
  while (has_arrived(pair.receive, 1) == 0) {
  }
  REQUIRE(in[9] == 6);
  REQUIRE(has_arrived(pair.receive, 0) == 0);
  OK(MPI_Barrier(MPI_COMM_WORLD));
  OK(MPI_Pready(0, pair.send));
  OK(pair.finish());
  REQUIRE(in == std::vector{1, 0, 2, 0, 3, 4, 0, 5, 0, 6});
}

MPI_TEST("partitioned requests pair in the order in which they were made, and with no others") {
  const int out[] = {10, 20};
  int in[] = {0, 0};
  Pair pairs[2];
  for (int i = 0; i < 2; ++i) {
    OK(MPI_Psend_init(&out[i], 1, 1, MPI_INT, next, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                      &pairs[i].send));
    OK(MPI_Precv_init(&in[i], 1, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                      &pairs[i].receive));
  }
  SendsAhead ahead;
  ahead.send(&size, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
  for (const int i : {1, 0}) {
    pairs[i].start();
    OK(MPI_Pready(0, pairs[i].send));
    OK(pairs[i].finish());
    REQUIRE(in[i] == out[i]);
  }
  OK(MPI_Recv(in, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  REQUIRE(in[0] == size);
}

MPI_TEST("misuse of partitions is an error, and too much data is cut off") {
  const int out[] = {1, 2, 3, 4};
  int in[] = {0, 0, -1, -1};
  Pair pair;
  REQUIRE(MPI_Precv_init(in, 1, 2, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                         &pair.receive) == MPI_ERR_RANK);
  OK(MPI_Psend_init(out, 2, 2, MPI_INT, next, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &pair.send));
  OK(MPI_Precv_init(in, 1, 2, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &pair.receive));
  REQUIRE(MPI_Pready(0, pair.send) == MPI_ERR_REQUEST);
  REQUIRE(has_arrived(pair.receive, 0) == 1);
  pair.start();
  REQUIRE(MPI_Pready(0, pair.receive) == MPI_ERR_REQUEST);
  REQUIRE(MPI_Pready(2, pair.send) == MPI_ERR_ARG);
  OK(MPI_Pready(0, pair.send));
  REQUIRE(MPI_Pready(0, pair.send) == MPI_ERR_ARG);
  OK(MPI_Pready(1, pair.send));
  REQUIRE(pair.finish() == MPI_ERR_IN_STATUS);
  REQUIRE(pair.statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
  REQUIRE(in[2] == -1);
}

MPI_TEST("partitions go to and come from MPI_PROC_NULL") {
  Pair pair;
  OK(MPI_Psend_init(&rank, 1, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                    &pair.send));
  OK(MPI_Precv_init(&size, 1, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                    &pair.receive));
  pair.start();
  OK(MPI_Pready(0, pair.send));
  OK(pair.finish());
  REQUIRE(pair.statuses[1].MPI_SOURCE == MPI_PROC_NULL);
}

MPI_TEST("partitioned requests have large-count forms") {
  int received[2] = {};
  const int sent[2] = {rank, 7};
  MPI_Request requests[2];
  OK(MPI_Psend_init_c(sent, 1, 2, MPI_INT, next, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]));
  OK(MPI_Precv_init_c(received, 2, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                      &requests[1]));
  OK(MPI_Startall(2, requests));
  OK(MPI_Pready(0, requests[0]));
  OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
  CHECK((received[0] == previous && received[1] == 7));
  for (MPI_Request& request : requests) OK(MPI_Request_free(&request));
}
