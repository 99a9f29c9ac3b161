// Compiled once for each ABI.
#include <cstdint>

#include "abi.hpp"
#include "tests/support/catch.hpp"

namespace tagline::abi {

TEST_CASE("A status keeps its byte count and cancelled flag apart from each other and the rest") {
  const std::int64_t bytes =
      GENERATE(as<std::int64_t>(), 0, 1, INT32_MAX, 1LL << 31, UINT32_MAX, 1LL << 32, INT64_MAX);
  const bool cancelled = GENERATE(false, true);
  MPI_Status status{};
  status.MPI_SOURCE = 3;
  status.MPI_TAG = 4;
  status.MPI_ERROR = 5;
  set_status_private(status, INT64_MAX - bytes, !cancelled);

  SECTION("set together") { set_status_private(status, bytes, cancelled); }
  SECTION("set one by one") {
    set_status_bytes(status, bytes);
    CHECK(status_cancelled(status) == !cancelled);
    set_status_cancelled(status, cancelled);
  }

  CHECK(status_bytes(status) == bytes);
  CHECK(status_cancelled(status) == cancelled);
  CHECK(status.MPI_SOURCE == 3);
  CHECK(status.MPI_TAG == 4);
  CHECK(status.MPI_ERROR == 5);
}

}  // namespace tagline::abi
