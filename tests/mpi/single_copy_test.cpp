// Long messages from rank 0 to rank 1 while rank 0 is outside MPI and has no helper thread. Where
// rank 1 cannot read its memory they have to wait for it, and must still arrive whole.
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "tests/mpi/channel_harness.hpp"
#include "tests/mpi/recall.hpp"

namespace {

struct Absence : Channels {
  Absence() {
    OK(MPI_T_pvar_start(session, single_copied));
    struct {
      std::int64_t process;
      iovec has_channels;
    } sender{getpid(), {const_cast<bool*>(&has_channels), sizeof has_channels}};
    OK(MPI_Bcast(&sender, sizeof sender, MPI_BYTE, 0, MPI_COMM_WORLD));
    int sender_has_channels = has_channels ? 1 : 0;
    OK(MPI_Bcast(&sender_has_channels, 1, MPI_INT, 0, MPI_COMM_WORLD));
    if (rank == 1 && sender_has_channels != 0) {
      const iovec here{&can_copy, sizeof can_copy};
      process_vm_readv(static_cast<pid_t>(sender.process), &here, 1, &sender.has_channels, 1, 0);
    }
    OK(MPI_Bcast(&can_copy, 1, MPI_CXX_BOOL, 1, MPI_COMM_WORLD));
    if (std::getenv("TEST_NO_PTRACE")) {
      REQUIRE(!can_copy);
    } else if (sender_has_channels != 0 && !can_copy) {
      reason_to_skip = "this machine does not let one rank read another's memory";
    }
  }

  void stay_away() const {
    if (can_copy) recall.await();
  }
  void call_sender_back() const { recall.call_back(); }

  const Recall recall{rank};
  bool can_copy = false;
  MPI_T_pvar_handle single_copied = pvar_handle("bytes_fetched", MPI_T_PVAR_CLASS_AGGREGATE);
};
#define ABSENCE_TEST(name) TEST_CASE_METHOD(Absence, name)

}  // namespace

ABSENCE_TEST("a receiver does not wait for a sender that computes") {
  const int lengths[] = {262'144, long_length, stored_length, 9'000'001};
  const auto before = read(single_copied);
  if (rank == 0) {
    for (const int length : lengths) start_send(length, 1, length);
    stay_away();
    finish_sends();
  } else if (rank == 1) {
    for (const int length : lengths) expect(length, 1, length);
    call_sender_back();
    CHECK(read(single_copied) - before == (can_copy ? 262'144 + long_length + 9'000'001 : 0));
  }
}

ABSENCE_TEST("nor for one that leaves in the middle of a message") {
  Bytes in(long_length);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    start_send(long_length, 1, 1);
    MPI_Recv(nullptr, 0, MPI_BYTE, 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    stay_away();
    finish_sends();
  } else if (rank == 1) {
    OK(MPI_Probe(0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Irecv(in.data(), long_length, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &request));
    OK(MPI_Send(nullptr, 0, MPI_BYTE, 0, 2, MPI_COMM_WORLD));
    usleep(20'000);  // The sender fills the ring, which cannot take it all.
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    call_sender_back();
    CHECK((in == pattern(long_length, 1)));
  }
  pass_on(long_length, 2);
}

ABSENCE_TEST("a single copy writes nothing beyond the room") {
  const int room = GENERATE(as<int>{}, 0, 10, 300'001);
  if (rank == 0) {
    start_send(long_length, 1, 1);
    stay_away();
    finish_sends();
  } else if (rank == 1) {
    Bytes in(long_length, 0xff);
    int error_class = MPI_SUCCESS;
    MPI_Error_class(MPI_Recv(in.data(), room, MPI_BYTE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE),
                    &error_class);
    call_sender_back();
    CHECK(error_class == MPI_ERR_TRUNCATE);
    CHECK(std::count(in.begin() + room, in.end(), 0xff) == long_length - room);
  }
}

ABSENCE_TEST("a send by single copy ends although the channel has come full circle since") {
  constexpr int count = 300;
  if (rank == 0) {
    start_send(long_length, 1, 1);
    stay_away();
    for (int seed = 0; seed < count; ++seed) {
      start_send(2048, 1, seed);
      usleep(100);
    }
    finish_sends();
  } else if (rank == 1) {
    expect(long_length, 1, 1);
    call_sender_back();
    for (int seed = 0; seed < count; ++seed) expect(2048, 1, seed);
  }
}

ABSENCE_TEST("the two sides take turns while the sender comes and goes") {
  constexpr int count = 12;
  const auto length = [](int seed) { return 300'001 + seed * 700'003; };
  if (rank == 0) {
    for (int seed = 0; seed < count; ++seed) start_send(length(seed), 1, seed);
    std::mt19937 random(1);
    for (int are_sent = 0; are_sent == 0; usleep(random() % 300)) {
      MPI_Testall(count, sends.data(), &are_sent, MPI_STATUSES_IGNORE);
    }
  } else if (rank == 1) {
    std::vector<Bytes> rooms(count);
    std::vector<MPI_Request> receives(count);
    for (int seed = 0; seed < count; ++seed) {
      rooms[seed].resize(length(seed));
      OK(MPI_Irecv(rooms[seed].data(), length(seed), MPI_BYTE, 0, 1, MPI_COMM_WORLD,
                   &receives[seed]));
    }
    OK(MPI_Waitall(count, receives.data(), MPI_STATUSES_IGNORE));
    for (int seed = 0; seed < count; ++seed) CHECK((rooms[seed] == pattern(length(seed), seed)));
  }
}

// Where a message takes a single copy, its sender then does the work.
ABSENCE_TEST("messages to a receiver that computes arrive whole") {
  const int length = GENERATE(as<int>{}, 262'144, long_length);
  const auto before = read(single_copied);
  for (int seed = 0; seed < 45; ++seed) {
    if (rank == 0) start_send(length, 1, seed);
    finish_sends();
    if (rank != 1) continue;
    Bytes in(length + 1, 0xff);
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Probe(0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Irecv(in.data(), length + 1, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &request));
    usleep(2000);
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    REQUIRE(in.back() == 0xff);
    in.pop_back();
    REQUIRE((in == pattern(length, seed)));
  }
  if (rank == 0 && !can_copy) CHECK(read(single_copied) == before);
}
