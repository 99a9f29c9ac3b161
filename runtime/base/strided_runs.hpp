// A copy of evenly spaced runs, for the processor or a GPU's driver to make.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tagline {

// `count` runs of `length` bytes.
struct StridedRuns {
  std::byte* to;
  std::int64_t to_stride;
  const std::byte* from;
  std::int64_t from_stride;
  std::int64_t length;
  std::int64_t count;
};

}  // namespace tagline
