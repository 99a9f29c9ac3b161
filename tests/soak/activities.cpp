#include "tests/soak/activities.hpp"

#include <cstdio>
#include <utility>
#include <vector>

namespace {

using Values = std::vector<int>;

// What a rank contributes in this round.
Values values_of(const Round& round, int rank, int count) {
  Values values(count);
  const int first = static_cast<int>(round.number % 1000) + 1000 * rank;
  for (int i = 0; i < count; ++i) values[i] = first + i % 1021;
  return values;
}

// Mostly short, but of every protocol: inline, one segment, several, and rendezvous.
int draw_count(Round& round) {
  constexpr int limits[] = {4, 4, 256, 256, 256, 8000, 8000, 100'000};
  return 1 + round.draw(limits[round.draw(std::size(limits))]);
}

void exchange_messages(Round& round) {
  const int messages = 1 + round.draw(12);
  std::vector<Values> sent;
  std::vector<Values> received;
  std::vector<MPI_Request> requests;
  for (int i = 0; i < messages; ++i) {
    const int count = draw_count(round);
    const auto send = round.draw(3) == 0 ? MPI_Issend : MPI_Isend;
    send(sent.emplace_back(values_of(round, round.rank + i, count)).data(), count, MPI_INT,
         round.next, i, round.comm, &requests.emplace_back());
    MPI_Irecv(received.emplace_back(count).data(), count, MPI_INT, round.previous,
              round.draw(2) == 0 ? i : MPI_ANY_TAG, round.comm, &requests.emplace_back());
  }
  MPI_Waitall(2 * messages, requests.data(), MPI_STATUSES_IGNORE);
  for (int i = 0; i < messages; ++i) {
    const int count = static_cast<int>(sent[i].size());
    require(received[i] == values_of(round, round.previous + i, count), "a message is intact");
  }
}

void probe_messages(Round& round) {
  const int count = draw_count(round);
  const Values own = values_of(round, round.rank, count + round.rank);
  std::vector<MPI_Request> requests(round.size);
  for (int to = 0; to < round.size; ++to) {
    MPI_Isend(own.data(), count + round.rank, MPI_INT, to, 0, round.comm, &requests[to]);
  }
  for (int left = round.size; left > 0; --left) {
    MPI_Status status;
    MPI_Message message;
    MPI_Probe(MPI_ANY_SOURCE, 0, round.comm, &status);
    MPI_Mprobe(status.MPI_SOURCE, MPI_ANY_TAG, round.comm, &message, &status);
    int length = 0;
    MPI_Get_count(&status, MPI_INT, &length);
    Values received(length);
    MPI_Mrecv(received.data(), length, MPI_INT, &message, &status);
    require(received == values_of(round, status.MPI_SOURCE, count + status.MPI_SOURCE),
            "a probed message is intact");
  }
  MPI_Waitall(round.size, requests.data(), MPI_STATUSES_IGNORE);
}

void cancel_and_restart(Round& round) {
  int sent = 0;
  int received = 0;
  MPI_Request requests[2];
  MPI_Send_init(&sent, 1, MPI_INT, round.next, 0, round.comm, &requests[0]);
  MPI_Recv_init(&received, 1, MPI_INT, round.previous, 0, round.comm, &requests[1]);
  for (; sent < 5; ++sent) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    require(received == sent, "a persistent message is intact");
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);

  MPI_Status status;
  int is_cancelled = 0;
  MPI_Irecv(&received, 1, MPI_INT, round.previous, 99, round.comm, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &is_cancelled);
  require(is_cancelled != 0, "a receive that nothing matches can be cancelled");
}

void run_collectives(Round& round) {
  const int count = draw_count(round);
  const int root = round.draw(round.size);
  const Values own = values_of(round, round.rank, count);
  Values shared = own;
  Values sums(count);
  Values all(own.size() * round.size);
  MPI_Request request;
  MPI_Iallgather(own.data(), count, MPI_INT, all.data(), count, MPI_INT, round.comm, &request);
  MPI_Bcast(shared.data(), count, MPI_INT, root, round.comm);
  MPI_Allreduce(own.data(), sums.data(), count, MPI_INT, MPI_SUM, round.comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  Values expected;
  for (int rank = 0; rank < round.size; ++rank) {
    const Values part = values_of(round, rank, count);
    expected.insert(expected.end(), part.begin(), part.end());
    for (int i = 0; i < count; ++i) sums[i] -= part[i];
  }
  require(shared == values_of(round, root, count), "a broadcast is intact");
  require(all == expected, "an allgather is intact");
  require(sums == Values(count), "a sum is right");
}

void make_type(Round& round) {
  const int count = draw_count(round);
  const int stride = 2 + round.draw(3);
  MPI_Datatype type;
  MPI_Type_vector(count, 1, stride, MPI_INT, &type);
  MPI_Type_commit(&type);
  const Values own = values_of(round, round.rank, count * stride);
  Values received(count);
  MPI_Request request;
  MPI_Isend(own.data(), 1, type, round.next, 0, round.comm, &request);
  MPI_Type_free(&type);
  MPI_Recv(received.data(), count, MPI_INT, round.previous, 0, round.comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  Values expected = values_of(round, round.previous, count * stride);
  for (int i = 0, from = 0; i < count; ++i, from += stride) expected[i] = expected[from];
  expected.resize(count);
  require(received == expected, "a strided message is intact");
}

// Enough collectives for the new communicator to get a shared-memory segment at times.
void make_communicator(Round& round) {
  MPI_Comm made;
  const int way = round.draw(3);
  if (way == 0) MPI_Comm_dup(round.comm, &made);
  if (way == 1) MPI_Comm_split(round.comm, round.rank % 2, -round.rank, &made);
  if (way == 2) MPI_Comm_split_type(round.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
  int size = 0;
  MPI_Comm_size(made, &size);
  for (int value = round.draw(24); value >= 0; --value) {
    int sum = 0;
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, made);
    require(sum == value * size, "a sum on a new communicator is right");
  }
  MPI_Comm_free(&made);
}

void make_window(Round& round) {
  const int count = draw_count(round);
  const auto bytes = static_cast<MPI_Aint>(count * sizeof(int));
  Values memory(count);
  int* base = memory.data();
  MPI_Win window;
  if (round.draw(2) == 0) {
    MPI_Win_create(base, bytes, sizeof(int), MPI_INFO_NULL, round.comm, &window);
  } else {
    MPI_Win_allocate(bytes, sizeof(int), MPI_INFO_NULL, round.comm, &base, &window);
  }
  const Values own = values_of(round, round.rank, count);
  MPI_Win_fence(0, window);
  MPI_Put(own.data(), count, MPI_INT, round.next, 0, count, MPI_INT, window);
  MPI_Win_fence(0, window);
  require(Values(base, base + count) == values_of(round, round.previous, count), "a put is intact");
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

  Values before(count);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, round.next, 0, window);
  MPI_Get_accumulate(own.data(), count, MPI_INT, before.data(), count, MPI_INT, round.next, 0,
                     count, MPI_INT, MPI_SUM, window);
  MPI_Win_unlock(round.next, window);
  require(before == own, "an accumulate fetches what was put");
  MPI_Win_free(&window);
}

void make_file(Round& round) {
  const int count = draw_count(round);
  const auto place_of = [&](int rank) {
    return static_cast<MPI_Offset>(sizeof(int)) * count * rank;
  };
  const Values own = values_of(round, round.rank, count);
  Values read(count);
  MPI_File file;
  MPI_File_open(round.comm, round.file.c_str(),
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_atomicity(file, 1);
  MPI_File_write_at_all(file, place_of(round.rank), own.data(), count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(round.comm);
  MPI_Request request;
  MPI_File_iread_at(file, place_of(round.next), read.data(), count, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(read == values_of(round, round.next, count), "a file holds what was written");
  MPI_File_close(&file);
}

}  // namespace

Round::Round(MPI_Comm communicator, std::uint32_t serial, std::string path)
    : comm(communicator), number(serial), seed(serial), file(std::move(path)) {
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
}

int Round::draw(int limit) {
  seed = seed * 2654435761U + 12345;
  return static_cast<int>((seed >> 8) % limit);
}

std::span<void (*const)(Round&)> activities() {
  static constexpr void (*all[])(Round&) = {exchange_messages, probe_messages, cancel_and_restart,
                                            run_collectives,   make_type,      make_communicator,
                                            make_window,       make_file};
  return all;
}

void require(bool holds, const std::string& claim) {
  if (holds) return;
  std::fprintf(stderr, "soak: this is not so: %s\n", claim.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
