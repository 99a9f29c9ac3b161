// Puts, gets and the ways to synchronize them, on every kind of window.
#include <sched.h>

#include <atomic>
#include <numeric>

#include "tests/mpi/windows.hpp"

namespace {

using Ints = std::vector<int>;
using IntWindow = TestWindow<int>;

Ints counting(int count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

MPI_Group group_of(int rank) {
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Group one = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &rank, &one);
  MPI_Group_free(&world);
  return one;
}

int put(const IntWindow& w, const int& value, int rank, int index) {
  return MPI_Put(&value, 1, MPI_INT, rank, w.at(rank, index), 1, MPI_INT, w.win);
}

int get(const IntWindow& w, int& value, int rank, int index) {
  return MPI_Get(&value, 1, MPI_INT, rank, w.at(rank, index), 1, MPI_INT, w.win);
}

}  // namespace

MPI_TEST("puts and gets of every length arrive between fences, and touch nothing else") {
  on_each_window<int>(300002, [&](IntWindow& w) {
    OK(MPI_Win_fence(MPI_MODE_NOPRECEDE, w.win));
    for (const int count : {0, 1, 2048, 2049, 20000, 300000}) {
      const Ints sent = counting(count, rank + count);
      Ints fetched(count);
      OK(MPI_Put_c(sent.data(), count, MPI_INT, next, w.at(next, 1), count, MPI_INT, w.win));
      OK(MPI_Win_fence(0, w.win));
      REQUIRE(Ints(w.data + 1, w.data + 1 + count) == counting(count, previous + count));
      REQUIRE((w.data[0] == 0 && w.data[count + 1] == 0));
      OK(MPI_Get(fetched.data(), count, MPI_INT, next, w.at(next, 1), count, MPI_INT, w.win));
      OK(MPI_Win_fence(0, w.win));
      REQUIRE(fetched == sent);
    }
  });
}

MPI_TEST("an access after a fence sees all that any rank did to its target before it") {
  constexpr int count = 300000;
  on_each_window<int>(2 * count, [&](IntWindow& w) {
    for (int round = 1; round <= 12; ++round) {
      // Rank 0 is the last to be through: it is given long data, or fetches that into its window.
      const int last = size - 1;
      const Ints sent(count, round);
      std::ranges::copy(sent, w.data + count);
      OK(MPI_Win_fence(0, w.win));
      if (round % 2 == 0 && rank == last) {
        OK(MPI_Put(sent.data(), count, MPI_INT, 0, w.at(0, 0), count, MPI_INT, w.win));
      } else if (round % 2 == 1 && rank == 0) {
        OK(MPI_Get(w.data, count, MPI_INT, last, w.at(last, count), count, MPI_INT, w.win));
      }
      OK(MPI_Win_fence(0, w.win));
      int seen = 0;
      const bool locks = round % 3 == 0;
      if (locks) OK(MPI_Win_lock_all(0, w.win));
      OK(get(w, seen, 0, count - 1));
      if (locks) OK(MPI_Win_unlock_all(w.win));
      OK(MPI_Win_fence(0, w.win));
      REQUIRE(seen == round);
    }
  });
}

MPI_TEST("a fence ends while a rank that has left it computes, with no thread to help") {
  if (size < 2 || std::ranges::count(window_kinds(), Kind::shared) == 0) return;
  IntWindow signal(Kind::shared, 1);
  const std::atomic_ref stage(*(signal.data - rank));
  constexpr int count = 3000;
  const Ints sent = counting(count, 1);
  Ints memory(count);
  MPI_Info info = info_with("no_locks", "true");
  MPI_Win win = MPI_WIN_NULL;
  OK(MPI_Win_create(memory.data(), count * sizeof(int), sizeof(int), info, MPI_COMM_WORLD, &win));
  MPI_Info_free(&info);
  OK(MPI_Win_fence(0, win));
  if (rank == 0) {
    // Each poll sends a batch, and there are more of those than the target has room for.
    for (int i = 0, found = 0; i < count; ++i) {
      MPI_Put(&sent[i], 1, MPI_INT, 1, i, 1, MPI_INT, win);
      MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    }
    stage = 1;
  }
  while (rank == 1 && stage < 1) sched_yield();
  OK(MPI_Win_fence(0, win));
  if (rank == 1) stage = 2;
  while (rank == 0 && stage < 2) sched_yield();
  if (rank == 1) REQUIRE(memory == sent);
  OK(MPI_Win_free(&win));
  OK(MPI_Win_free(&signal.win));
}

MPI_TEST("derived types lay out both sides, and may be freed once the call returns") {
  for (const int count : {5, 70000}) {
    on_each_window<int>(3 * count, [&](IntWindow& w) {
      const Ints sent = counting(2 * count, 1);
      Ints fetched(2 * count);
      MPI_Datatype local = every_nth(count, 2, MPI_INT);
      MPI_Datatype backwards = every_nth(count, -3, MPI_INT);
      const MPI_Aint last = w.at(next, 3 * count - 1);
      OK(MPI_Win_lock(MPI_LOCK_SHARED, next, 0, w.win));
      OK(MPI_Put(sent.data(), 1, local, next, last, 1, backwards, w.win));
      OK(MPI_Win_flush(next, w.win));
      OK(MPI_Get(fetched.data(), 1, local, next, last, 1, backwards, w.win));
      MPI_Type_free(&local);
      MPI_Type_free(&backwards);
      OK(MPI_Win_unlock(next, w.win));
      Ints in_window(3 * count);
      Ints at_origin(2 * count);
      for (int i = 0; i < count; ++i)
        in_window[3 * (count - i) - 1] = at_origin[2 * i] = sent[2 * i];
      REQUIRE(w.settled() == in_window);
      REQUIRE(fetched == at_origin);
    });
  }
}

MPI_TEST("post and start pair up round by round") {
  MPI_Group origin = group_of(previous);
  MPI_Group target = group_of(next);
  on_each_window<int>(1, [&](IntWindow& w) {
    for (int round = 1; round <= 30; ++round) {
      const int check = round % 5 == 0 ? MPI_MODE_NOCHECK : 0;
      OK(MPI_Win_post(origin, check, w.win));
      if (check != 0) MPI_Barrier(MPI_COMM_WORLD);
      OK(MPI_Win_start(target, check, w.win));
      OK(put(w, round, next, 0));
      OK(MPI_Win_complete(w.win));
      if (round % 2 == 0) OK(MPI_Win_wait(w.win));
      for (int is_over = 1 - round % 2; is_over == 0;) MPI_Win_test(w.win, &is_over);
      REQUIRE(w.data[0] == round);
    }
  });
  MPI_Group_free(&origin);
  MPI_Group_free(&target);
}

MPI_TEST("an exclusive lock keeps out writers and readers") {
  constexpr int rounds = 40;
  on_each_window<int>(2, [&](IntWindow& w) {
    for (int round = 0; round < rounds; ++round) {
      int value = -1;
      OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win));
      OK(get(w, value, 0, 0));
      OK(MPI_Win_flush_local(0, w.win));
      ++value;
      OK(put(w, value, 0, 0));
      OK(MPI_Win_flush(0, w.win));
      sched_yield();
      OK(put(w, value, 0, 1));
      OK(MPI_Win_unlock(0, w.win));

      int other = -2;
      OK(MPI_Win_lock_all(0, w.win));
      OK(get(w, value, 0, 0));
      OK(get(w, other, 0, 1));
      OK(MPI_Win_unlock_all(w.win));
      REQUIRE(value == other);
    }
    REQUIRE(w.settled()[1] == (rank == 0 ? rounds * size : 0));
  });
}

MPI_TEST("readers that poll under shared locks let a writer in") {
  on_each_window<int>(1, [&](IntWindow& w) {
    const bool is_writer = rank == size - 1;
    for (int value = is_writer ? 1 : 0, round = 0; value == 0 || round == 0; round = 1) {
      OK(MPI_Win_lock(is_writer ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, 0, 0, w.win));
      OK(is_writer ? put(w, value, 0, 0) : get(w, value, 0, 0));
      OK(MPI_Win_unlock(0, w.win));
    }
  });
}

MPI_TEST("a request frees its buffer, and may be completed after its window is gone") {
  for (const int count : {3, 100000}) {
    Ints fetched(count);
    std::vector<MPI_Request> late;
    on_each_window<int>(count, [&](IntWindow& w) {
      Ints sent = counting(count, rank);
      const MPI_Aint start = w.at(next, 0);
      MPI_Request request = MPI_REQUEST_NULL;
      OK(MPI_Win_lock_all(0, w.win));
      OK(MPI_Rput(sent.data(), count, MPI_INT, next, start, count, MPI_INT, w.win, &request));
      OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
      sent.assign(count, -1);
      OK(MPI_Win_flush_all(w.win));
      OK(MPI_Rget(sent.data(), count, MPI_INT, next, start, count, MPI_INT, w.win, &request));
      OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
      REQUIRE(sent == counting(count, rank));
      OK(MPI_Rget_c(fetched.data(), count, MPI_INT, next, start, count, MPI_INT, w.win, &request));
      late.push_back(request);
      OK(MPI_Win_unlock_all(w.win));
    });
    OK(MPI_Waitall(static_cast<int>(late.size()), late.data(), MPI_STATUSES_IGNORE));
    REQUIRE(fetched == counting(count, rank));
  }
}

MPI_TEST("passive-target epochs end while their target computes outside MPI") {
  constexpr int count = 400000;
  on_each_window<int>(count + 1, [&](IntWindow& w) {
    if (rank == 0) {
      const std::atomic_ref finished(w.data[count]);
      while (finished.load() < size - 1) sched_yield();
      return;
    }
    const Ints sent = counting(count, rank);
    Ints fetched(count);
    OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win));
    OK(MPI_Put(sent.data(), count, MPI_INT, 0, w.at(0, 0), count, MPI_INT, w.win));
    OK(MPI_Win_flush(0, w.win));
    OK(MPI_Get(fetched.data(), count, MPI_INT, 0, w.at(0, 0), count, MPI_INT, w.win));
    OK(MPI_Win_unlock(0, w.win));
    REQUIRE(fetched == sent);
    const int one = 1;
    OK(MPI_Win_lock_all(0, w.win));
    OK(MPI_Accumulate(&one, 1, MPI_INT, 0, w.at(0, count), 1, MPI_INT, MPI_SUM, w.win));
    OK(MPI_Win_unlock_all(w.win));
  });
}

MPI_TEST("long accumulates keep their order, and their requests free their buffers") {
  constexpr int count = 600001;
  on_each_window<int>(2 * count, [&](IntWindow& w) {
    MPI_Datatype alternate = every_nth(count, 2, MPI_INT);
    Ints sent = counting(count, rank);
    const int first = -7;
    const MPI_Aint start = w.at(next, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Win_lock_all(0, w.win));
    OK(MPI_Accumulate(sent.data(), count, MPI_INT, next, start, 1, alternate, MPI_REPLACE, w.win));
    OK(MPI_Accumulate(&first, 1, MPI_INT, next, start, 1, MPI_INT, MPI_REPLACE, w.win));
    Ints more = sent;
    OK(MPI_Raccumulate(more.data(), count, MPI_INT, next, start, 1, alternate, MPI_SUM, w.win,
                       &request));
    OK(MPI_Type_free(&alternate));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    more.assign(count, -1);
    OK(MPI_Win_unlock_all(w.win));
    Ints expected;
    for (const int value : counting(count, previous))
      expected.insert(expected.end(), {2 * value, 0});
    expected[0] = first + previous;
    REQUIRE((w.settled() == expected));
  });
}

MPI_TEST("a flood of accesses in one epoch arrives whole") {
  constexpr int count = 60000;
  on_each_window<int>(count, [&](IntWindow& w) {
    const Ints sent = counting(count, rank);
    int failures = 0;
    OK(MPI_Win_lock_all(MPI_MODE_NOCHECK, w.win));
    for (int i = 0; i < count; ++i) failures += put(w, sent[i], next, i);
    OK(MPI_Win_unlock_all(w.win));
    REQUIRE(failures == 0);
    REQUIRE(w.settled() == counting(count, previous));
  });
}

MPI_TEST("one access may span the regions of a dynamic window") {
  IntWindow w(Kind::dynamic, 6);
  OK(MPI_Win_detach(w.win, w.data));
  for (const int index : {0, 1, 3, 4}) OK(MPI_Win_attach(w.win, w.data + index, sizeof(int)));
  MPI_Datatype pairs = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 2, 3, MPI_INT, &pairs);
  const Ints sent = counting(4, 1);
  OK(MPI_Win_fence(0, w.win));
  OK(MPI_Put(sent.data(), 4, MPI_INT, next, w.at(next, 0), 1, committed(pairs), w.win));
  OK(MPI_Win_fence(0, w.win));
  REQUIRE(w.settled() == Ints{1, 2, 0, 3, 4, 0});
  MPI_Type_free(&pairs);
  OK(MPI_Win_free(&w.win));
}
