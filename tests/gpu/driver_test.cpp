// What Tagline asks of the driver, and what it makes of the driver's errors.
#include <string>

#include "tests/gpu/memory.hpp"

// A real driver has neither.
#pragma weak stand_in_calls
#pragma weak stand_in_fail

namespace {

constexpr int illegal_address = 700;

bool is_direct() { return std::getenv("TEST_GPU_DIRECT") != nullptr; }

void require_driver_error(int code, const std::string& function) {
  REQUIRE(code != MPI_SUCCESS);
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  OK(MPI_Error_string(code, text, &length));
  INFO(text);
  REQUIRE(std::string(text).find(function + " failed with error 700") != std::string::npos);
}

void pass_on(const Ranks& ranks, const Array& data, const Array& room, int count,
             MPI_Datatype type) {
  OK(MPI_Sendrecv(data.at(), count, type, ranks.next, 0, room.at(), count, type, ranks.previous, 0,
                  MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

}  // namespace

STAND_IN_TEST(
    "contiguous data goes to UCX if that has the transports, and is otherwise staged in slots") {
  constexpr int count = 1 << 20;
  const Array data(Memory::device, counting(count, rank));
  const Array room(Memory::device, Ints(count));
  const long own = stand_in_calls("cuMemcpyAsync"), by_ucx = stand_in_calls("UCX cuMemcpyAsync");
  pass_on(*this, data, room, count, MPI_INT);
  REQUIRE(room.holds(counting(count, previous)));
  REQUIRE((stand_in_calls("UCX cuMemcpyAsync") > by_ucx) == is_direct());
  const long staged = stand_in_calls("cuMemcpyAsync") - own;
  REQUIRE((is_direct() ? staged == 0 : staged >= 32 && staged < 400));
}

STAND_IN_TEST("a vector takes the driver's strided copies") {
  constexpr int rows = 100000;
  MPI_Datatype column = MPI_DATATYPE_NULL;
  OK(MPI_Type_vector(rows, 1, 3, MPI_INT, &column));
  OK(MPI_Type_commit(&column));
  const Array data(Memory::device, counting(3 * rows, rank));
  const Array room(Memory::device, Ints(3L * rows));
  const long plain = stand_in_calls("cuMemcpyAsync"),
             strided = stand_in_calls("cuMemcpy2DAsync_v2");
  pass_on(*this, data, room, 1, column);
  REQUIRE(room.values()[3L * (rows - 1)] == previous + 3 * (rows - 1));
  REQUIRE(stand_in_calls("cuMemcpy2DAsync_v2") > strided);
  REQUIRE(stand_in_calls("cuMemcpy2DAsync_v2") - strided + stand_in_calls("cuMemcpyAsync") - plain <
          200);
  OK(MPI_Type_free(&column));
}

STAND_IN_TEST("buffers may lie on several devices, and the calling thread needs no context") {
  use_device(0);
  const Array data(Memory::managed, counting(100000, rank));
  use_device(1);
  const Array room(Memory::pool, Ints(100000));
  cuCtxSetCurrent(nullptr);
  pass_on(*this, data, room, 100000, MPI_INT);
  OK(MPI_Allreduce(data.at(), room.at(), 10, MPI_INT, MPI_MIN, MPI_COMM_WORLD));
  use_device(1);
  REQUIRE((room.values()[9] == 9 && room.values()[10] == previous + 10));
}

STAND_IN_TEST("a driver's error fails the call, names the function, and leaves no rank waiting") {
  // Managed memory is always staged.
  const Array data(Memory::managed, counting(100000, rank));
  const Array room(Memory::managed, Ints(100000));
  stand_in_fail("cuPointerGetAttributes", illegal_address);
  require_driver_error(MPI_Send(data.at(), 1, MPI_INT, next, 0, MPI_COMM_WORLD),
                       "cuPointerGetAttributes");
  for (const char* function : {"cuMemcpyAsync", "cuEventRecord", "cuEventQuery"}) {
    for (const int count : {1, 100000}) {
      stand_in_fail(function, illegal_address);
      require_driver_error(
          MPI_Sendrecv(data.at(), count, MPI_INT, next, 0, Ints(count).data(), count, MPI_INT,
                       previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE),
          function);
      stand_in_fail(function, illegal_address);
      require_driver_error(
          MPI_Sendrecv(Ints(count).data(), count, MPI_INT, next, 0, room.at(), count, MPI_INT,
                       previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE),
          function);
      stand_in_fail(function, illegal_address);
      require_driver_error(
          MPI_Allreduce(data.at(), room.at(), count, MPI_INT, MPI_SUM, MPI_COMM_WORLD), function);
      stand_in_fail(function, illegal_address);
      require_driver_error(MPI_Bcast(room.at(), count, MPI_INT, 0, MPI_COMM_WORLD), function);
    }
  }
  pass_on(*this, data, room, 100000, MPI_INT);
  REQUIRE(room.holds(counting(100000, previous)));
}

TEST_CASE_METHOD(GpuRanks, "a device may be reset between calls", "[.reset]") {
  for (int round = 0; round < 2; ++round) {
    {
      const Array data(Memory::device, counting(1000, rank + round));
      const Array room(Memory::device, Ints(1000));
      pass_on(*this, data, room, 1000, MPI_INT);
      REQUIRE(room.holds(counting(1000, previous + round)));
    }
    REQUIRE(cuDevicePrimaryCtxReset_v2(rank % 2) == 0);
  }
}
