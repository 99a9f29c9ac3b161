// Which bytes of a range of the file the ranks' pieces cover, at one bit a byte.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/function_ref.hpp"
#include "runtime/io/slice.hpp"

namespace tagline::io {

class Coverage {
 public:
  // Starts again, with nothing of `range` covered.
  void reset(Run range);
  // One element of a type whose displacements are positions in the range.
  void add(const Datatype& piece);
  // Visits the covered stretches in order. Gaps of up to `bridged` bytes count as covered.
  void for_each_stretch(std::int64_t bridged, FunctionRef<void(Run)> visit) const;

 private:
  void mark(std::int64_t at, std::int64_t length);
  std::int64_t next(bool is_covered, std::int64_t from) const;

  Run range_{0, 0};
  std::vector<std::uint64_t> words_;
};

}  // namespace tagline::io
