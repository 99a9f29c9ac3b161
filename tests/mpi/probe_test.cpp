#include <unistd.h>

#include "tests/mpi/harness.hpp"

MPI_TEST("probes report source, tag and count exactly for every protocol") {
  for (const auto start : {MPI_Isend, MPI_Issend}) {
    for (const int length : protocol_lengths) {
      const Bytes out = pattern(length, rank);
      MPI_Request requests[2];
      OK(start(out.data(), length, MPI_BYTE, next, length, MPI_COMM_WORLD, &requests[0]));
      MPI_Status statuses[3];
      MPI_Message message = MPI_MESSAGE_NULL;
      int found = 0;
      OK(MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &statuses[0]));
      OK(MPI_Iprobe(previous, length, MPI_COMM_WORLD, &found, &statuses[1]));
      REQUIRE(found == 1);
      OK(MPI_Improbe(MPI_ANY_SOURCE, length, MPI_COMM_WORLD, &found, &message, &statuses[2]));
      REQUIRE(found == 1);
      for (const MPI_Status& status : statuses) {
        REQUIRE(status.MPI_SOURCE == previous);
        REQUIRE(status.MPI_TAG == length);
        REQUIRE(count_in(status) == length);
      }
      OK(MPI_Iprobe(previous, length, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE));
      REQUIRE(found == 0);

      Bytes in(length);
      OK(MPI_Imrecv(in.data(), length, MPI_BYTE, &message, &requests[1]));
      REQUIRE(message == MPI_MESSAGE_NULL);
      OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
      REQUIRE((in == pattern(length, previous)));
      OK(MPI_Barrier(MPI_COMM_WORLD));
    }
  }
}

MPI_TEST("a count that is no whole number of elements is undefined") {
  char bytes[6] = {};
  MPI_Status status;
  OK(MPI_Sendrecv_replace(bytes, 6, MPI_CHAR, 0, 0, 0, 0, MPI_COMM_SELF, &status));
  REQUIRE(count_in(status, MPI_SHORT) == 3);
  REQUIRE(count_in(status, MPI_INT) == MPI_UNDEFINED);
}

MPI_TEST("a blocking probe sleeps until a late message comes") {
  int value = 0;
  if (rank == size - 1) {
    usleep(100'000);
    OK(MPI_Send(&size, 1, MPI_INT, 0, 9, MPI_COMM_WORLD));
  }
  if (rank != 0) return;
  MPI_Status status;
  OK(MPI_Probe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &status));
  OK(MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  REQUIRE(value == size);
}

MPI_TEST("workers stream 8 MB messages to a rank that polls and takes each by matched probe") {
  constexpr int rounds = 3;
  const auto message_of = [](int worker, int round) {
    return pattern(8'000'000 + 1013 * worker + 77 * round, worker + round);
  };
  for (int round = 0; rank != 0 && round < rounds; ++round) {
    const Bytes out = message_of(rank, round);
    OK(MPI_Send(out.data(), length_of(out), MPI_BYTE, 0, round, MPI_COMM_WORLD));
  }
  std::vector<int> received(size);
  for (int i = 0; rank == 0 && i < rounds * (size - 1); ++i) {
    MPI_Status polled;
    MPI_Status matched;
    MPI_Message message = MPI_MESSAGE_NULL;
    for (int found = 0; found == 0;) {
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &polled);
    }
    OK(MPI_Mprobe(polled.MPI_SOURCE, polled.MPI_TAG, MPI_COMM_WORLD, &message, &matched));
    REQUIRE(count_in(matched) == count_in(polled));
    Bytes in(count_in(matched));
    OK(MPI_Mrecv(in.data(), length_of(in), MPI_BYTE, &message, &matched));
    REQUIRE(matched.MPI_TAG == received[matched.MPI_SOURCE]++);
    REQUIRE((in == message_of(matched.MPI_SOURCE, matched.MPI_TAG)));
  }
}
