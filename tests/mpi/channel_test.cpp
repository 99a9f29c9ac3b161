// Messages between ranks that have sent each other enough to have channels. Without channels, as
// over TCP, they must behave the same.
#include <algorithm>
#include <random>

#include "tests/mpi/channel_harness.hpp"

// It uses the types of the ABI, which the harness brings.
#include "include/mpi-ext.h"

CHANNEL_TEST("every length arrives whole, lap after lap") {
  for (const int length :
       {2048, 2049, 8193, 65536, 200'000, 262'143, 262'144, long_length, 9'000'001}) {
    const int rounds = length < 300'000 ? 12 : 2;
    const auto before = read(via_channel);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int round = 0; round < rounds; ++round) pass_on(length, round);
    CHECK((read(via_channel) > before) == has_channels);
  }
}

CHANNEL_TEST("a message as long as a ready-to-send is never taken for one") {
  const int lengths[] = {stored_length, rts_length, long_length, rts_length, stored_length};
  for (const int length : lengths) start_send(length, 1, length);

  for (int round = 0; round < 40; ++round) {
    start_send(stored_length + round, 1, round);
    OK(MPI_Barrier(MPI_COMM_WORLD));
  }
  for (const int length : lengths) expect(length, 1, length);
  for (int round = 0; round < 40; ++round) expect(stored_length + round, 1, round);
  finish_sends();
}

CHANNEL_TEST("no short message changes how the long ones around it travel") {
  const int payload = GENERATE(as<int>{}, stored_length, long_length);
  const int header_tag = GENERATE(1, 2);
  const auto before = read(via_channel);
  constexpr int longest_header = 40;
  for (int header = 0; header < longest_header; ++header) {
    start_send(header, header_tag, header);
    start_send(payload, 1, header + 1);
    expect(header, header_tag, header);
    expect(payload, 1, header + 1);
    finish_sends();
    OK(MPI_Barrier(MPI_COMM_WORLD));
  }
  CHECK(read(via_channel) - before == (has_channels ? longest_header : 0));
}

CHANNEL_TEST("a matched probe tells a message from the ready-to-send that follows it") {
  start_send(rts_length, 1, 1);
  MPI_Message held = MPI_MESSAGE_NULL;
  OK(MPI_Mprobe(previous, 1, MPI_COMM_WORLD, &held, MPI_STATUS_IGNORE));
  start_send(stored_length, 1, 2);
  OK(MPI_Probe(previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  Bytes in(stored_length);
  MPI_Status status;
  OK(MPI_Mrecv(in.data(), stored_length, MPI_BYTE, &held, &status));
  in.resize(count_in(status));
  CHECK((in == pattern(rts_length, 1)));
  expect(stored_length, 1, 2);
  finish_sends();
}

CHANNEL_TEST("a message that stays unreceived holds up no other") {
  const int length = GENERATE(as<int>{}, stored_length, long_length);
  start_send(length, 1, 7);
  for (int round = 0; round < 300; ++round) pass_on(round % 100 == 0 ? long_length : 9000, round);
  expect(length, 1, 7);
  finish_sends();
}

TEST_CASE_METHOD(Channels, "a send of 64 KiB needs no matching receive, however many there are",
                 "[nonportable]") {
  constexpr int count = 40;
  for (int tag = 0; tag < count; ++tag) {
    OK(MPI_Send(pattern(65536, tag).data(), 65536, MPI_BYTE, next, tag, MPI_COMM_WORLD));
  }
  for (int tag = count - 1; tag >= 0; --tag) expect(65536, tag, tag);
}

CHANNEL_TEST("a message that does not fit is an error, and writes nothing beyond the room") {
  const int length = GENERATE(as<int>{}, stored_length, long_length);
  const int room = GENERATE(as<int>{}, 0, 10, rts_length, 4999);
  start_send(length, 1, 1);
  Bytes in(length, 0xff);
  int error_class = MPI_SUCCESS;
  MPI_Error_class(
      MPI_Recv(in.data(), room, MPI_BYTE, previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE),
      &error_class);
  CHECK(error_class == MPI_ERR_TRUNCATE);
  CHECK(std::count(in.begin() + room, in.end(), 0xff) == length - room);
  finish_sends();
  pass_on(length, 2);
}

CHANNEL_TEST("a synchronous send through a channel ends only once it is matched") {
  const Bytes out = pattern(stored_length, 1);
  const auto before = read(via_channel);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Issend(out.data(), stored_length, MPI_BYTE, next, 1, MPI_COMM_WORLD, &request));
  OK(MPI_Probe(previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  OK(MPI_Barrier(MPI_COMM_WORLD));
  int has_ended = 1;
  OK(MPI_Test(&request, &has_ended, MPI_STATUS_IGNORE));
  CHECK(has_ended == 0);
  OK(MPI_Barrier(MPI_COMM_WORLD));
  expect(stored_length, 1, 1);
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  CHECK(read(via_channel) - before == (has_channels ? 1 : 0));
}

CHANNEL_TEST("a receive that has met its ready-to-send cannot be cancelled") {
  start_send(long_length, 1, 3);
  OK(MPI_Probe(previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  Bytes in(long_length);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Irecv(in.data(), long_length, MPI_BYTE, previous, 1, MPI_COMM_WORLD, &request));
  OK(MPI_Cancel(&request));
  MPI_Status status;
  int was_cancelled = 1;
  OK(MPI_Wait(&request, &status));
  OK(MPI_Test_cancelled(&status, &was_cancelled));
  CHECK(was_cancelled == 0);
  CHECK((in == pattern(long_length, 3)));
  finish_sends();
}

CHANNEL_TEST("spaced data is packed into a channel and unpacked from it") {
  const int length = GENERATE(as<int>{}, stored_length, 100'000, 400'000);
  MPI_Datatype spaced = MPI_DATATYPE_NULL;
  OK(MPI_Type_vector(length / 5, 5, 7, MPI_BYTE, &spaced));
  OK(MPI_Type_commit(&spaced));
  const Bytes out = pattern(length / 5 * 7, 1);
  Bytes in(out.size());
  Bytes wanted = out;
  for (std::size_t i = 0; i < wanted.size(); i += 7) wanted[i + 5] = wanted[i + 6] = 0;
  const auto before = read(via_channel);
  OK(MPI_Sendrecv(out.data(), 1, spaced, next, 0, in.data(), 1, spaced, previous, 0, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE));
  CHECK((read(via_channel) > before) == has_channels);
  CHECK((in == wanted));
  OK(MPI_Type_free(&spaced));
}

// All ranks draw the same numbers, so each knows what the previous one sent.
CHANNEL_TEST("random messages are received in any order that matching allows") {
  struct Message {
    int length;
    int tag;
    int seed;
    MPI_Message claim = MPI_MESSAGE_NULL;
    Bytes room = {};
  };
  const int lengths[] = {0, 100, 2048, 3001, 9000, 33'000, 70'000, 262'143, 262'144, 600'001};
  std::mt19937 random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  std::vector<Message> messages;
  for (int left = 1 + below(150); left > 0; --left) {
    const int length = below(6) == 0 ? rts_length : lengths[below(std::size(lengths))];
    messages.push_back({length, below(3), left});
    start_send(length, messages.back().tag, left);
  }

  std::vector<Message*> unmatched;
  unmatched.reserve(messages.size());
  for (Message& message : messages) unmatched.push_back(&message);
  std::vector<Message*> claimed;
  std::vector<MPI_Request> receives;
  while (!unmatched.empty()) {
    const int tag = below(4) == 0 ? MPI_ANY_TAG : unmatched[below(unmatched.size())]->tag;
    const auto first = std::ranges::find_if(
        unmatched, [&](const Message* one) { return tag == MPI_ANY_TAG || one->tag == tag; });
    Message& message = **first;
    unmatched.erase(first);
    message.room.resize(message.length);
    const int source = below(2) == 0 ? MPI_ANY_SOURCE : previous;
    if (below(2) == 0) {
      MPI_Status status;
      OK(MPI_Mprobe(source, tag, MPI_COMM_WORLD, &message.claim, &status));
      REQUIRE(count_in(status) == message.length);
      claimed.push_back(&message);
    } else {
      OK(MPI_Irecv(message.room.data(), message.length, MPI_BYTE, source, tag, MPI_COMM_WORLD,
                   &receives.emplace_back()));
    }
  }
  std::ranges::shuffle(claimed, random);
  for (Message* one : claimed) {
    OK(MPI_Imrecv(one->room.data(), one->length, MPI_BYTE, &one->claim, &receives.emplace_back()));
  }
  OK(MPI_Waitall(static_cast<int>(receives.size()), receives.data(), MPI_STATUSES_IGNORE));
  finish_sends();
  for (const Message& one : messages) REQUIRE((one.room == pattern(one.length, one.seed)));
}

CHANNEL_TEST("the regions of a custom datatype go through a channel") {
  const int length = GENERATE(as<int>{}, stored_length, long_length);
  // The object is an array of Bytes, each of which is a region.
  const auto count_regions = [](void*, void*, MPI_Count count, MPI_Count* regions) {
    *regions = count;
    return int{MPI_SUCCESS};
  };
  const auto list_regions = [](void*, void* object, MPI_Count, MPI_Count regions, void* bases[],
                               MPI_Count lengths[], MPI_Datatype types[]) {
    for (MPI_Count i = 0; i < regions; ++i) {
      bases[i] = static_cast<Bytes*>(object)[i].data();
      lengths[i] = length_of(static_cast<Bytes*>(object)[i]);
      types[i] = MPI_BYTE;
    }
    return int{MPI_SUCCESS};
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  OK(MPIX_Type_create_custom(nullptr, nullptr, nullptr, nullptr, nullptr, count_regions,
                             list_regions, nullptr, 0, &type));
  const std::vector<Bytes> out{pattern(length, 1), pattern(7, 2), pattern(length / 3, 3)};
  std::vector<Bytes> in{Bytes(length), Bytes(7), Bytes(length / 3)};
  const auto before = read(via_channel);
  OK(MPI_Sendrecv(out.data(), 3, type, next, 0, in.data(), 3, type, previous, 0, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE));
  CHECK((read(via_channel) > before) == has_channels);
  CHECK((in == out));
  OK(MPI_Type_free(&type));
}
