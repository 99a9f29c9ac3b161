// Cancelling sends. Each rank sends to the next, which is itself in a job of one.
#include <algorithm>
#include <random>

#include "tests/mpi/channel_harness.hpp"

namespace {

struct Cancelling : Ranks {
  MPI_Request start_synchronous(int length, int tag, int seed) {
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Issend(keep(length, seed), length, MPI_BYTE, next, tag, MPI_COMM_WORLD, &request));
    return request;
  }
  MPI_Request start_standard(int length, int tag, int seed) {
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Isend(keep(length, seed), length, MPI_BYTE, next, tag, MPI_COMM_WORLD, &request));
    return request;
  }
  const void* keep(int length, int seed) { return sent.emplace_back(pattern(length, seed)).data(); }

  static bool was_cancelled(MPI_Request& request) {
    MPI_Status status;
    OK(MPI_Wait(&request, &status));
    int flag = -1;
    OK(MPI_Test_cancelled(&status, &flag));
    return flag != 0;
  }
  static bool cancel(MPI_Request& request) {
    OK(MPI_Cancel(&request));
    return was_cancelled(request);
  }

  // The oldest message from the previous rank.
  void expect(int length, int tag, int seed) const {
    MPI_Status status;
    OK(MPI_Probe(previous, MPI_ANY_TAG, MPI_COMM_WORLD, &status));
    REQUIRE(status.MPI_TAG == tag);
    REQUIRE(count_in(status) == length);
    Bytes in(length);
    OK(MPI_Recv(in.data(), length, MPI_BYTE, previous, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    REQUIRE((in == pattern(length, seed)));
  }
  static void expect_no_more() {
    OK(MPI_Barrier(MPI_COMM_WORLD));
    int found = -1;
    OK(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE));
    REQUIRE(found == 0);
  }

  std::deque<Bytes> sent;
};
#define CANCEL_TEST(name) TEST_CASE_METHOD(Cancelling, name)

}  // namespace

// The second round has channels.
CANCEL_TEST("a synchronous or long send that no receive has matched is cancelled") {
  for (int round = 0; round < 2; ++round) {
    for (const int length : protocol_lengths) {
      MPI_Request request = start_synchronous(length, 1, 0);
      REQUIRE(cancel(request));
    }
    MPI_Request request = start_standard(long_length, 1, 0);
    REQUIRE(cancel(request));
  }
  expect_no_more();
}

CANCEL_TEST("a send that has been matched is not") {
  const int length = GENERATE(as<int>{}, 8, stored_length, long_length);
  MPI_Request request = start_synchronous(length, 1, 1);
  MPI_Message message = MPI_MESSAGE_NULL;
  OK(MPI_Mprobe(previous, 1, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE));
  OK(MPI_Barrier(MPI_COMM_WORLD));
  MPI_Request later = start_standard(length, 1, 2);
  OK(MPI_Cancel(&request));
  OK(MPI_Barrier(MPI_COMM_WORLD));
  Bytes in(length);
  OK(MPI_Mrecv(in.data(), length, MPI_BYTE, &message, MPI_STATUS_IGNORE));
  CHECK((in == pattern(length, 1)));
  CHECK(!was_cancelled(request));
  expect(length, 1, 2);
  CHECK(!was_cancelled(later));
  expect_no_more();
}

CANCEL_TEST("of many messages that look alike, just those that were cancelled are gone") {
  std::mt19937 random(GENERATE(1U, 2U, 3U, 4U, 5U, 6U));
  struct Planned {
    int length;
    int tag;
    bool is_synchronous;
    bool is_cancelled;
    MPI_Request request;
  };
  constexpr int lengths[] = {8, 8, rts_length, stored_length, 100'000, 300'000};
  std::vector<Planned> plan;
  for (int i = 0; i < 300; ++i) {
    const int length = lengths[random() % std::size(lengths)];
    const bool is_synchronous = random() % 2 == 0;
    plan.push_back({length, static_cast<int>(random() % 2), is_synchronous,
                    is_synchronous && random() % 2 == 0, MPI_REQUEST_NULL});
    Planned& one = plan.back();
    one.request =
        is_synchronous ? start_synchronous(length, one.tag, i) : start_standard(length, one.tag, i);
  }
  std::vector<Planned*> doomed;
  for (Planned& one : plan) {
    if (one.is_cancelled) doomed.push_back(&one);
  }
  std::ranges::shuffle(doomed, random);
  for (Planned* one : doomed) {
    OK(MPI_Cancel(&one->request));
    if (random() % 8 == 0) REQUIRE(was_cancelled(one->request));
  }
  for (Planned* one : doomed) {
    if (one->request != MPI_REQUEST_NULL) REQUIRE(was_cancelled(one->request));
  }
  OK(MPI_Barrier(MPI_COMM_WORLD));
  for (int seed = 0; const Planned& one : plan) {
    if (!one.is_cancelled) expect(one.length, one.tag, seed);
    ++seed;
  }
  for (Planned& one : plan) CHECK(!was_cancelled(one.request));
  expect_no_more();
}

CANCEL_TEST("a persistent send can be started again after it was cancelled") {
  const int length = GENERATE(as<int>{}, 8, long_length);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Ssend_init(keep(length, 4), length, MPI_BYTE, next, 2, MPI_COMM_WORLD, &request));
  for (int round = 0; round < 2; ++round) {
    OK(MPI_Start(&request));
    OK(MPI_Cancel(&request));
    CHECK(cancel(request));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(MPI_Start(&request));
    expect(length, 2, 4);
    CHECK(!was_cancelled(request));
  }
  OK(MPI_Request_free(&request));
  expect_no_more();
}
