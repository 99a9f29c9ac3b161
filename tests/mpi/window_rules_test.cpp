// What windows tell about themselves, and what they refuse.
#include <array>
#include <atomic>
#include <string>
#include <thread>
#include <utility>

#include "tests/mpi/helper_thread.hpp"
#include "tests/mpi/windows.hpp"

namespace {

using IntWindow = TestWindow<int>;

template <class T>
T* attribute(MPI_Win win, int keyval) {
  T* value = nullptr;
  int is_set = 0;
  OK(MPI_Win_get_attr(win, keyval, static_cast<void*>(&value), &is_set));
  REQUIRE(is_set == 1);
  return value;
}

std::string hint(MPI_Win win, const char* key) {
  MPI_Info info = MPI_INFO_NULL;
  OK(MPI_Win_get_info(win, &info));
  std::array<char, 64> value{};
  int length = value.size();
  int is_set = 0;
  MPI_Info_get_string(info, key, &length, value.data(), &is_set);
  MPI_Info_free(&info);
  return value.data();
}

int raised = 0;

void remember(MPI_Win* /*win*/, int* code, ...) { raised = *code; }

// The error of an access, or else of the call that ends its epoch.
template <class Access>
int outcome_of(MPI_Win win, const Access& access) {
  OK(MPI_Win_lock_all(0, win));
  const int at_once = access();
  const int at_the_end = MPI_Win_unlock_all(win);
  return at_once != MPI_SUCCESS ? at_once : at_the_end;
}

}  // namespace

MPI_TEST("a window tells its memory, group, name and hints") {
  IntWindow w(Kind::allocated, 5);
  REQUIRE(attribute<int>(w.win, MPI_WIN_BASE) == w.data);
  REQUIRE(*attribute<MPI_Aint>(w.win, MPI_WIN_SIZE) == 20);
  REQUIRE(*attribute<int>(w.win, MPI_WIN_DISP_UNIT) == 4);
  REQUIRE(*attribute<int>(w.win, MPI_WIN_CREATE_FLAVOR) == MPI_WIN_FLAVOR_ALLOCATE);
  REQUIRE(*attribute<int>(w.win, MPI_WIN_MODEL) == MPI_WIN_UNIFIED);
  REQUIRE(MPI_Win_f2c(MPI_Win_c2f(w.win)) == w.win);

  MPI_Group group = MPI_GROUP_NULL;
  int number = -1;
  OK(MPI_Win_get_group(w.win, &group));
  MPI_Group_rank(group, &number);
  REQUIRE(number == rank);
  MPI_Group_free(&group);

  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  OK(MPI_Win_set_name(w.win, "grid"));
  OK(MPI_Win_get_name(w.win, name.data(), &number));
  REQUIRE(std::string(name.data(), number) == "grid");
  OK(MPI_Win_get_name(MPI_WIN_NULL, name.data(), &number));
  REQUIRE(std::string(name.data(), number) == "MPI_WIN_NULL");

  REQUIRE(hint(w.win, "no_locks") == "false");
  for (const char* ordering : {"rar,waw", "sideways"}) {
    MPI_Info info = info_with("accumulate_ordering", ordering);
    OK(MPI_Win_set_info(w.win, info));
    MPI_Info_free(&info);
    REQUIRE(hint(w.win, "accumulate_ordering") == "rar,waw");
  }
  OK(MPI_Win_free(&w.win));
  REQUIRE(w.win == MPI_WIN_NULL);
}

MPI_TEST("a window calls its error handler, and deletes its attributes when it is freed") {
  IntWindow w(Kind::created, 1);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  OK(MPI_Win_create_errhandler(remember, &handler));
  OK(MPI_Win_set_errhandler(w.win, handler));
  MPI_Errhandler_free(&handler);
  REQUIRE(MPI_Win_flush(size, w.win) == MPI_ERR_RANK);
  REQUIRE(raised == MPI_ERR_RANK);

  const auto count_deletion = [](MPI_Win, int, void* value, void*) {
    ++*static_cast<int*>(value);
    return MPI_SUCCESS;
  };
  int keyval = MPI_KEYVAL_INVALID;
  int deletions = 0;
  OK(MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion, &keyval, nullptr));
  OK(MPI_Win_set_attr(w.win, keyval, &deletions));
  REQUIRE(attribute<int>(w.win, keyval) == &deletions);
  OK(MPI_Win_free_keyval(&keyval));
  OK(MPI_Win_free(&w.win));
  REQUIRE(deletions == 1);
}

MPI_TEST("a shared window is contiguous, and MPI_PROC_NULL names its first non-empty segment") {
  int* mine = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  const int code = MPI_Win_allocate_shared(rank * MPI_Aint{sizeof(int)}, sizeof(int), MPI_INFO_NULL,
                                           MPI_COMM_WORLD, &mine, &win);
  const bool can_share = std::ranges::count(window_kinds(), Kind::shared) > 0;
  REQUIRE(code == (can_share ? MPI_SUCCESS : MPI_ERR_RMA_SHARED));
  if (!can_share) return;
  std::fill_n(mine, rank, rank);
  OK(MPI_Win_fence(0, win));
  int* all = nullptr;
  MPI_Aint bytes = -1;
  int unit = 0;
  OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &all));
  REQUIRE(bytes == (size > 1 ? 4 : 0));
  for (int owner = 0; owner < size; all += owner++)
    REQUIRE(std::count(all, all + owner, owner) == owner);
  OK(MPI_Win_free(&win));
}

MPI_TEST("an access outside the window is MPI_ERR_RMA_RANGE and changes nothing") {
  for (const int count : {4, 100000}) {
    on_each_window<int>(count, [&](IntWindow& w) {
      std::vector<int> ones(count, 1);
      int* data = ones.data();
      const auto refused = [&](const auto& access) {
        REQUIRE(outcome_of(w.win, access) == MPI_ERR_RMA_RANGE);
      };
      for (const MPI_Aint at : {w.at(next, -1), w.at(next, 1), MPI_Aint{1} << 62}) {
        refused([&] { return MPI_Put(data, count, MPI_INT, next, at, count, MPI_INT, w.win); });
        refused([&] { return MPI_Get(data, count, MPI_INT, next, at, count, MPI_INT, w.win); });
      }
      const MPI_Aint end = w.at(next, count);
      int old = 0;
      refused([&] { return MPI_Fetch_and_op(data, &old, MPI_INT, next, end, MPI_SUM, w.win); });
      refused([&] { return MPI_Compare_and_swap(data, data, &old, MPI_INT, next, end, w.win); });
      MPI_Datatype wide = every_nth(2, count, MPI_INT);
      refused([&] {
        return MPI_Accumulate(data, 2, MPI_INT, next, w.at(next, 0), 1, wide, MPI_SUM, w.win);
      });
      MPI_Type_free(&wide);
      REQUIRE(w.settled() == std::vector<int>(count));
      REQUIRE(ones == std::vector<int>(count, 1));
    });
  }
}

MPI_TEST("a call outside its epoch is MPI_ERR_RMA_SYNC") {
  on_each_window<int>(1, [&](IntWindow& w) {
    const int one = 1;
    const auto put = [&](int to) {
      return MPI_Put(&one, 1, MPI_INT, to, w.at(to, 0), 1, MPI_INT, w.win);
    };
    const auto refused = [](std::initializer_list<int> codes) {
      REQUIRE(std::vector(codes) == std::vector<int>(codes.size(), MPI_ERR_RMA_SYNC));
    };
    refused({put(next), MPI_Win_unlock(next, w.win), MPI_Win_unlock_all(w.win),
             MPI_Win_flush(next, w.win), MPI_Win_flush_all(w.win), MPI_Win_complete(w.win),
             MPI_Win_wait(w.win)});
    OK(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, w.win));
    refused({MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, w.win), MPI_Win_lock_all(0, w.win),
             MPI_Win_start(MPI_GROUP_EMPTY, 0, w.win), MPI_Win_fence(0, w.win),
             MPI_Win_free(&w.win)});
    if (next != rank) refused({put(next)});
    OK(MPI_Win_unlock(rank, w.win));
    OK(MPI_Win_start(MPI_GROUP_EMPTY, 0, w.win));
    refused({put(next)});
    OK(MPI_Win_complete(w.win));
    OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win));
    refused({put(next)});
    REQUIRE(w.settled()[0] == 0);
    OK(MPI_Win_fence(0, w.win));
    OK(put(next));
    refused({MPI_Win_lock_all(0, w.win), MPI_Win_free(&w.win)});
    OK(MPI_Win_fence(0, w.win));
  });
}

MPI_TEST("bad arguments to one-sided calls get their own error classes") {
  IntWindow w(Kind::dynamic, 4);
  REQUIRE(MPI_Win_attach(w.win, w.data + 3, 8) == MPI_ERR_RMA_ATTACH);
  REQUIRE(MPI_Win_detach(w.win, w.data + 1) == MPI_ERR_BASE);
  REQUIRE(MPI_Win_lock(-7, 0, 0, w.win) == MPI_ERR_LOCKTYPE);
  REQUIRE(MPI_Win_fence(1 << 20, w.win) == MPI_ERR_ASSERT);
  OK(MPI_Win_lock_all(0, w.win));
  double real = 0;
  const MPI_Aint at = w.at(0, 0);
  REQUIRE(MPI_Put(&real, 2, MPI_INT, 0, at, 1, MPI_INT, w.win) == MPI_ERR_TRUNCATE);
  REQUIRE(MPI_Accumulate(&real, 1, MPI_FLOAT, 0, at, 1, MPI_INT, MPI_SUM, w.win) == MPI_ERR_TYPE);
  REQUIRE(MPI_Accumulate(&real, 1, MPI_INT, 0, at, 1, MPI_INT, MPI_NO_OP, w.win) == MPI_ERR_OP);
  double fetched = 0;
  REQUIRE(MPI_Fetch_and_op(&real, &fetched, MPI_DOUBLE, 0, at, MPI_BXOR, w.win) == MPI_ERR_OP);
  REQUIRE(MPI_Compare_and_swap(&real, &real, &fetched, MPI_DOUBLE, 0, at, w.win) == MPI_ERR_TYPE);
  OK(MPI_Put(&real, 1, MPI_INT, MPI_PROC_NULL, 99, 1, MPI_INT, w.win));
  OK(MPI_Win_unlock_all(w.win));
  OK(MPI_Win_free(&w.win));

  REQUIRE(MPI_Win_sync(w.win) == MPI_ERR_WIN);
  const auto allocate = [&](MPI_Aint bytes, int unit) {
    return MPI_Win_allocate(bytes, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &w.data, &w.win);
  };
  REQUIRE(allocate(-1, 1) == MPI_ERR_SIZE);
  REQUIRE(allocate(1, 0) == MPI_ERR_DISP);
  REQUIRE(allocate(rank == size - 1 ? MPI_Aint{1} << 62 : 8, 1) == MPI_ERR_NO_MEM);
}

MPI_TEST("one thread serves all windows, and runs only while a window needs it") {
  const std::size_t earlier = helper_threads().size();
  if (std::ranges::count(window_kinds(), Kind::shared) > 0) {
    IntWindow direct(Kind::allocated, 1);
    REQUIRE(helper_threads().size() == earlier);
    await_parking();
    OK(MPI_Win_free(&direct.win));
  }
  IntWindow first(Kind::created, 1);
  IntWindow second(Kind::dynamic, 1);
  OK(MPI_Win_free(&first.win));
  const auto threads = helper_threads();
  REQUIRE(threads.size() == (size > 1 ? 1 : 0));
  OK(MPI_Win_free(&second.win));
  await_parking();

  IntWindow third(Kind::created, 1);
  REQUIRE(helper_threads().size() == threads.size());
  if (size > 1) REQUIRE(helper_threads().contains(threads.begin()->first));
  const int one = 1;
  const auto add = [&] {
    return MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, third.win);
  };
  OK(outcome_of(third.win, add));
  while (rank == 0 && std::atomic_ref(third.data[0]).load() < size) std::this_thread::yield();
  OK(MPI_Win_free(&third.win));
}

MPI_TEST("the window thread leaves the program's reductions to the program's thread") {
  static const auto main_thread = std::this_thread::get_id();
  static std::atomic<int> foreign_calls = 0;
  MPI_User_function* add = [](void* in, void* inout, int*, MPI_Datatype*) {
    if (std::this_thread::get_id() != main_thread) ++foreign_calls;
    *static_cast<int*>(inout) += *static_cast<int*>(in);
  };
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(add, 1, &op);
  IntWindow w(Kind::created, 1);
  const int one = 1;
  int total = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Iallreduce(&one, &total, 1, MPI_INT, op, MPI_COMM_WORLD, &request));
  if (rank == 0) {
    while (std::atomic_ref(w.data[0]).load() < size - 1) std::this_thread::yield();
  } else {
    OK(outcome_of(
        w.win, [&] { return MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, w.win); }));
  }
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  REQUIRE(total == size);
  REQUIRE(foreign_calls == 0);
  MPI_Op_free(&op);
  OK(MPI_Win_free(&w.win));
}

MPI_TEST("with no rank named, a query is about the lowest rank that has memory") {
  std::vector<char> memory(10 + rank);
  MPI_Win win = MPI_WIN_NULL;
  OK(MPI_Win_create(memory.data(), std::ssize(memory), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
  void* base = nullptr;
  MPI_Aint bytes = -1;
  int unit = 0;
  OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &base));
  REQUIRE(bytes == (rank == 0 ? 10 : 0));
  OK(MPI_Win_free(&win));
}

MPI_TEST("a long accumulate that ends in unattached memory changes nothing") {
  constexpr int count = 50'000;
  TestWindow<int> window(Kind::dynamic, count);
  const std::vector<int> ones(count + 1, 1);
  OK(MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window.win));
  const int started = MPI_Accumulate(ones.data(), count + 1, MPI_INT, next, window.at(next, 0),
                                     count + 1, MPI_INT, MPI_SUM, window.win);
  CHECK(started + MPI_Win_unlock(next, window.win) == MPI_ERR_RMA_RANGE);
  CHECK(std::ranges::count(window.settled(), 0) == count);
  OK(MPI_Win_free(&window.win));
}
