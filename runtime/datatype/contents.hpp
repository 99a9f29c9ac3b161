// The call that built a datatype, kept for MPI_Type_get_envelope and MPI_Type_get_contents.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/datatype/datatype.hpp"

namespace tagline {

struct Contents {
  int combiner = 0;  // Like all the values here, as the program's ABI spells it.
  std::vector<int> integers;
  std::vector<std::int64_t> addresses;
  std::vector<std::int64_t> large_counts;
  std::vector<Ref<Datatype>> types;
};

}  // namespace tagline
