#include "runtime/datatype/cached_copy.hpp"

#include <cstdlib>
#include <cstring>
#include <vector>

#include "tests/support/catch.hpp"

TEST_CASE("a cached copy does what memmove does, at any alignment and overlap") {
  const int length = GENERATE(0, 1, 2047, 2048, 2049, 2175, 3072, 3201, 4096, 32'767, 40'001);
  std::vector<unsigned char> start(200'000);
  for (std::size_t i = 0; i < start.size(); ++i) start[i] = static_cast<unsigned char>(i % 251);
  constexpr int from = 100'000;
  for (const int distance : {0, 1, 100, length - 1, length, 50'000, 50'016, 50'033, 50'063}) {
    for (const int to : {from - distance, from + distance}) {
      std::vector<unsigned char> copied = start;
      std::vector<unsigned char> moved = start;
      tagline::copy_cached(&copied[to], &copied[from], length);
      std::memmove(&moved[to], &moved[from], length);
      REQUIRE((copied == moved));
      if (std::abs(to - from) < length) continue;
      copied = start;
      tagline::copy_to_shared(&copied[to], &copied[from], length);
      REQUIRE((copied == moved));
    }
  }
}
