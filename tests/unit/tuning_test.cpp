#include "runtime/transport/ucx/tuning.hpp"

#include "tests/support/catch.hpp"

using tagline::is_fifo_sound;

TEST_CASE("UCX's ring is used only where it has the fences that the processor needs") {
  CHECK(is_fifo_sound("1.13.1", "x86_64"));
  CHECK_FALSE(is_fifo_sound("1.13.1", "aarch64"));
  CHECK_FALSE(is_fifo_sound("1.15.0", "ppc64le"));
  CHECK(is_fifo_sound("1.16.0", "aarch64"));
  CHECK(is_fifo_sound("1.22.0", "aarch64"));
}
