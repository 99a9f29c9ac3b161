// MPI_THREAD_MULTIPLE. Catch2's assertions are not thread-safe, so threads count their faults.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/mpi/harness.hpp"

namespace {

template <class Work>
void in_threads(int count, Work work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(work, i);
}

}  // namespace

MPI_TEST("the thread level is the one asked for, and only one thread is the main one") {
  int level = 0;
  int is_main = 0;
  OK(MPI_Query_thread(&level));
  REQUIRE(level == MPI_THREAD_MULTIPLE);
  OK(MPI_Is_thread_main(&is_main));
  REQUIRE(is_main == 1);
  in_threads(1, [&](int) { MPI_Is_thread_main(&is_main); });
  REQUIRE(is_main == 0);
}

MPI_TEST("threads that compete by matched probe each get whole messages") {
  constexpr int receivers = 3;
  constexpr int each = 40;
  std::atomic<int> faults = 0;
  std::atomic<long> tags = 0;
  const auto length_for = [](int tag) { return protocol_lengths[tag % 10] + tag; };
  in_threads(receivers + 1, [&](int thread) {
    for (int tag = 0; thread == receivers && tag < receivers * each; ++tag) {
      const Bytes out = pattern(length_for(tag), tag);
      MPI_Send(out.data(), length_of(out), MPI_BYTE, next, tag, MPI_COMM_WORLD);
    }
    for (int i = 0; thread != receivers && i < each; ++i) {
      MPI_Message message = MPI_MESSAGE_NULL;
      MPI_Status status;
      MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
      Bytes in(count_in(status));
      MPI_Mrecv(in.data(), length_of(in), MPI_BYTE, &message, MPI_STATUS_IGNORE);
      if (in != pattern(length_for(status.MPI_TAG), status.MPI_TAG)) ++faults;
      tags += status.MPI_TAG;
    }
  });
  REQUIRE(faults == 0);
  REQUIRE(tags == receivers * each * (receivers * each - 1) / 2);
}

MPI_TEST("sleeping threads wake for their own messages, in any order") {
  constexpr int sleepers = 4;
  int values[sleepers] = {};
  in_threads(sleepers + 1, [&](int thread) {
    if (thread < sleepers) {
      MPI_Recv(&values[thread], 1, MPI_INT, previous, thread, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      return;
    }
    for (const int tag : {2, 0, 3, 1}) {
      usleep(20'000);
      MPI_Ssend(&tag, 1, MPI_INT, next, tag, MPI_COMM_WORLD);
    }
  });
  for (int i = 0; i < sleepers; ++i) REQUIRE(values[i] == i);
}

MPI_TEST("one thread can cancel the receive that another waits for") {
  int value = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status;
  OK(MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &request));
  MPI_Request same = request;
  std::thread listener([&] { MPI_Wait(&request, &status); });
  usleep(20'000);
  MPI_Cancel(&same);
  listener.join();
  OK(MPI_Test_cancelled(&status, &value));
  REQUIRE(value == 1);
}

MPI_TEST("a freed send to oneself arrives by matched probe") {
  const int out = 42;
  int in = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Message message = MPI_MESSAGE_NULL;
  OK(MPI_Isend(&out, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request));
  OK(MPI_Request_free(&request));
  OK(MPI_Mprobe(rank, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE));
  OK(MPI_Mrecv(&in, 1, MPI_INT, &message, MPI_STATUS_IGNORE));
  REQUIRE(in == 42);
}

MPI_TEST("a thread that had MPI to itself shares it safely when another comes") {
  std::atomic<bool> is_over = false;
  std::atomic<int> faults = 0;
  const auto echo = [&](int tag, int value) {
    int in = -1;
    MPI_Sendrecv(&value, 1, MPI_INT, 0, tag, &in, 1, MPI_INT, 0, tag, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    if (in != value) ++faults;
  };
  for (int i = 0; i < 2000; ++i) echo(0, i);
  std::thread visitor([&] {
    for (int i = 0; i < 100; ++i) {
      usleep(1000);
      echo(1, i);
    }
    is_over = true;
  });
  for (int i = 0; !is_over; i = (i + 1) % 100'000) echo(0, i);
  visitor.join();
  REQUIRE(faults == 0);
}

MPI_TEST("threads make communicators at the same time") {
  constexpr int threads = 4;
  MPI_Comm parents[threads];
  for (MPI_Comm& parent : parents) OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
  MPI_Group everyone = MPI_GROUP_NULL;
  OK(MPI_Comm_group(MPI_COMM_WORLD, &everyone));
  std::atomic<int> faults = 0;
  in_threads(threads, [&](int thread) {
    const std::string name = std::to_string(thread);
    for (int round = 0; round < 10; ++round) {
      MPI_Comm made[5];
      MPI_Comm_dup(parents[thread], &made[0]);
      MPI_Comm_split(parents[thread], 0, 0, &made[1]);
      MPI_Comm_create_group(MPI_COMM_WORLD, everyone, thread, &made[2]);
      MPI_Comm_create_group(parents[thread], everyone, 0, &made[3]);
      MPI_Comm_create_from_group(everyone, name.c_str(), MPI_INFO_NULL, MPI_ERRORS_RETURN,
                                 &made[4]);
      for (MPI_Comm& comm : made) {
        int heard = -1;
        MPI_Sendrecv(&thread, 1, MPI_INT, next, 0, &heard, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                     comm, MPI_STATUS_IGNORE);
        if (heard != thread || MPI_Comm_free(&comm) != MPI_SUCCESS) ++faults;
      }
    }
  });
  REQUIRE(faults == 0);
}

MPI_TEST("one thread completes the generalized request on which another sleeps") {
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Grequest_start(nullptr, nullptr, nullptr, nullptr, &request));
  const std::jthread completer([copy = request] {
    usleep(30000);
    MPI_Grequest_complete(copy);
  });
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  REQUIRE(request == MPI_REQUEST_NULL);
}
