// Which accesses take UCX's put, get and atomics. With TAGLINE_RDMA=on, the other tests of windows
// check what they do.
#include <cstdlib>
#include <cstring>

#include "tests/mpi/tools.hpp"
#include "tests/mpi/windows.hpp"

namespace {

struct Rdma : Tools {
  Rdma() { OK(MPI_T_pvar_start(session, accesses)); }

  template <class Access>
  bool takes_rdma(MPI_Win win, const Access& access) const {
    const auto before = read(accesses);
    OK(access());
    OK(MPI_Win_flush_all(win));
    return read(accesses) > before;
  }

  // The tests that set it also have each rank count as a host.
  const bool is_on = std::getenv("TAGLINE_RDMA") != nullptr && size > 1;
  MPI_T_pvar_handle accesses = pvar_handle("rdma_accesses", MPI_T_PVAR_CLASS_COUNTER);
};

}  // namespace

TEST_CASE_METHOD(Rdma, "contiguous puts and gets take RDMA once the target has given its key") {
  const int count = GENERATE(1, 5000, 300'000);
  const Kind kind = GENERATE(Kind::created, Kind::allocated, Kind::dynamic);
  TestWindow<int> w(kind, 2 * count);
  const MPI_Aint start = w.at(next, 0);
  std::vector<int> sent(count, rank + 1);
  std::vector<int> fetched(count);
  MPI_Datatype alternate = every_nth(count, 2, MPI_INT);
  const auto put = [&] {
    return MPI_Put(sent.data(), count, MPI_INT, next, start, count, MPI_INT, w.win);
  };
  const bool expected = is_on && kind != Kind::dynamic;
  OK(MPI_Win_lock_all(0, w.win));
  CHECK_FALSE(takes_rdma(w.win, put));
  sent.assign(count, rank + 7);
  CHECK(takes_rdma(w.win, put) == expected);
  CHECK(takes_rdma(w.win, [&] {
          return MPI_Get(fetched.data(), count, MPI_INT, next, start, count, MPI_INT, w.win);
        }) == expected);
  CHECK((fetched == sent));
  CHECK(takes_rdma(w.win, [&] {
          return MPI_Put(sent.data(), count, MPI_INT, next, start, 1, alternate, w.win);
        }) == (expected && count == 1));
  OK(MPI_Win_unlock_all(w.win));
  CHECK(w.settled()[count - 1] == previous + 7);
  OK(MPI_Type_free(&alternate));
  OK(MPI_Win_free(&w.win));
}

TEST_CASE_METHOD(Rdma, "a put by RDMA waits for its lock, and is there when its epoch ends") {
  constexpr int count = 100'000;
  TestWindow<int> w(Kind::created, count);
  MPI_Group world = MPI_GROUP_NULL;
  OK(MPI_Comm_group(MPI_COMM_WORLD, &world));
  std::vector<int> sent;
  const auto put = [&](int value) {
    sent.assign(count, value);
    OK(MPI_Put(sent.data(), count, MPI_INT, next, 0, count, MPI_INT, w.win));
  };
  const auto holds = [&](int value) { return std::count(w.data, w.data + count, value) == count; };
  for (int value = 3; value < 30; value += 3) {
    OK(MPI_Win_fence(0, w.win));
    put(value);
    OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win));
    REQUIRE(holds(value));
    OK(MPI_Win_post(world, 0, w.win));
    OK(MPI_Win_start(world, 0, w.win));
    put(value + 1);
    OK(MPI_Win_complete(w.win));
    OK(MPI_Win_wait(w.win));
    REQUIRE(holds(value + 1));

    const bool is_holder = size > 1 && rank == 1;
    if (is_holder) OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, w.win));
    MPI_Barrier(MPI_COMM_WORLD);
    if (!is_holder) OK(MPI_Win_lock_all(0, w.win));
    if (!is_holder) put(value + 2);
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_holder) REQUIRE(holds(value + 1));
    OK(is_holder ? MPI_Win_unlock(rank, w.win) : MPI_Win_unlock_all(w.win));
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_holder) REQUIRE(holds(value + 2));
  }
  CHECK((read(accesses) > 0) == is_on);
  OK(MPI_Group_free(&world));
  OK(MPI_Win_free(&w.win));
}

TEST_CASE_METHOD(Rdma, "with a fine granularity, all ranks update aligned words by RDMA") {
  const bool is_fine = GENERATE(true, false);
  MPI_Info info = info_with("mpi_accumulate_granularity", is_fine || rank > 0 ? "8" : "64");
  char* data = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  OK(MPI_Win_allocate(64, 1, info, MPI_COMM_WORLD, static_cast<void*>(&data), &win));
  OK(MPI_Info_free(&info));
  std::memset(data, 0, 64);
  MPI_Barrier(MPI_COMM_WORLD);
  OK(MPI_Win_lock_all(0, win));
  const auto adds = [&](auto one, MPI_Datatype type, MPI_Aint at) {
    auto old = one;
    return takes_rdma(win, [&] { return MPI_Fetch_and_op(&one, &old, type, 0, at, MPI_SUM, win); });
  };
  constexpr int rounds = 50;
  for (int round = 0; round < rounds; ++round) {
    CHECK(adds(1, MPI_INT, 0) == (is_on && is_fine));
    CHECK(adds(1.0, MPI_DOUBLE, 8) == (is_on && is_fine));
    CHECK_FALSE(adds(short{1}, MPI_SHORT, 16));
    CHECK_FALSE(adds(1, MPI_INT, 21));
  }
  OK(MPI_Win_unlock_all(win));
  MPI_Barrier(MPI_COMM_WORLD);
  const auto expect_sum = [&](auto value, int at) {
    std::memcpy(&value, data + at, sizeof value);
    CHECK(static_cast<int>(value) == (rank == 0 ? rounds * size : 0));
  };
  expect_sum(0, 0);
  expect_sum(0.0, 8);
  expect_sum(short{0}, 16);
  expect_sum(0, 21);
  OK(MPI_Win_free(&win));
}

TEST_CASE_METHOD(Rdma, "each operation on words by RDMA gives what it does locally") {
  constexpr int count = 70;
  MPI_Info info = info_with("mpi_accumulate_granularity", "8");
  std::vector<long> memory(std::size_t{2} * count * size);
  MPI_Win win = MPI_WIN_NULL;
  OK(MPI_Win_create(memory.data(), std::ssize(memory) * MPI_Aint{sizeof(long)}, sizeof(long), info,
                    MPI_COMM_WORLD, &win));
  OK(MPI_Info_free(&info));
  MPI_Datatype alternate = every_nth(count, 2, MPI_LONG);
  const MPI_Aint start = MPI_Aint{2} * count * rank;
  OK(MPI_Win_lock_all(0, win));
  for (const int target : {rank, next}) {
    std::vector<long> model(count, 1);
    OK(MPI_Accumulate(model.data(), count, MPI_LONG, target, start, 1, alternate, MPI_REPLACE,
                      win));
    OK(MPI_Win_flush(target, win));
    long seed = 0;
    for (MPI_Op op : {MPI_REPLACE, MPI_SUM, MPI_BXOR, MPI_PROD, MPI_MAX, MPI_BAND, MPI_NO_OP}) {
      std::vector<long> operand(count);
      std::vector<long> old(count);
      for (long& value : operand) value = ++seed * 37 % 101;
      // The last element is only fetched.
      OK(MPI_Get_accumulate(operand.data(), count - 1, MPI_LONG, old.data(), count, MPI_LONG,
                            target, start, 1, alternate, op, win));
      OK(MPI_Win_flush(target, win));
      REQUIRE((old == model));
      if (op == MPI_REPLACE) {
        std::copy_n(operand.begin(), count - 1, model.begin());
      } else if (op != MPI_NO_OP) {
        OK(MPI_Reduce_local(operand.data(), model.data(), count - 1, MPI_LONG, op));
      }
    }
    const long replacement = -5;
    for (const long holds : {model[0], replacement}) {
      long old = 0;
      OK(MPI_Compare_and_swap(&replacement, model.data(), &old, MPI_LONG, target, start, win));
      OK(MPI_Win_flush(target, win));
      CHECK(old == holds);
    }
  }
  OK(MPI_Win_unlock_all(win));
  CHECK((read(accesses) > 0) == is_on);
  OK(MPI_Type_free(&alternate));
  OK(MPI_Win_free(&win));
}
