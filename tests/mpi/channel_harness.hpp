// The fixture of tests in which each rank has a channel to the next, where it can have one.
#pragma once

#include <cstdlib>
#include <deque>

#include "tests/mpi/tools.hpp"

inline constexpr int rts_length = 23;
inline constexpr int stored_length = 5000;
inline constexpr int long_length = 1'300'001;  // More than a lap of the ring.

struct Channels : Tools {
  Channels() {
    OK(MPI_T_pvar_start(session, via_channel));
    open();
  }

  void pass_on(int length, int seed) const {
    const Bytes out = pattern(length, seed);
    Bytes in(length);
    OK(MPI_Sendrecv(out.data(), length, MPI_BYTE, next, 0, in.data(), length, MPI_BYTE, previous, 0,
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    REQUIRE((in == out));
  }

  // Goes on until every rank has sent through its channel to the next.
  void open() const {
    int are_ready = 0;
    for (int round = 0; are_ready == 0; ++round) {
      REQUIRE(round < 1000);
      const auto before = read(via_channel);
      Bytes bytes(stored_length);
      if (rank != 0) receive(bytes, 0);
      OK(MPI_Send(bytes.data(), stored_length, MPI_BYTE, next, 0, MPI_COMM_WORLD));
      if (rank == 0) receive(bytes, 0);
      const bool is_open = read(via_channel) > before;
      REQUIRE((has_channels || !is_open));
      are_ready = (has_channels ? is_open : round >= 20) ? 1 : 0;
      OK(MPI_Allreduce(MPI_IN_PLACE, &are_ready, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
    }
  }

  bool shares_host_with_next() const {
    MPI_Comm host = MPI_COMM_NULL;
    OK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    int first = rank;
    OK(MPI_Bcast(&first, 1, MPI_INT, 0, host));
    OK(MPI_Comm_free(&host));
    std::vector<int> firsts(size);
    OK(MPI_Allgather(&first, 1, MPI_INT, firsts.data(), 1, MPI_INT, MPI_COMM_WORLD));
    return firsts[next] == first;
  }

  void receive(Bytes& room, int tag) const {
    OK(MPI_Recv(room.data(), length_of(room), MPI_BYTE, previous, tag, MPI_COMM_WORLD,
                MPI_STATUS_IGNORE));
  }

  // The data lasts as long as the fixture.
  void start_send(int length, int tag, int seed) {
    const Bytes& data = sent.emplace_back(pattern(length, seed));
    OK(MPI_Isend(data.data(), length, MPI_BYTE, next, tag, MPI_COMM_WORLD, &sends.emplace_back()));
  }
  void finish_sends() {
    OK(MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE));
    sends.clear();
    sent.clear();
  }

  void expect(int length, int tag, int seed) const {
    MPI_Status status;
    OK(MPI_Probe(previous, tag, MPI_COMM_WORLD, &status));
    REQUIRE(count_in(status) == length);
    Bytes in(length);
    receive(in, tag);
    REQUIRE((in == pattern(length, seed)));
  }

  const bool has_channels =
      shares_host_with_next() && !std::getenv("TAGLINE_SHM") && !std::getenv("TEST_NO_CHANNELS");
  MPI_T_pvar_handle via_channel = pvar_handle("messages_piped", MPI_T_PVAR_CLASS_COUNTER);
  std::deque<Bytes> sent;
  std::vector<MPI_Request> sends;
};
#define CHANNEL_TEST(name) TEST_CASE_METHOD(Channels, name)
