#include "runtime/coll/scratch.hpp"

#include <algorithm>

#include "runtime/base/pool.hpp"

namespace tagline::coll {

// A user's operation may assign whole C structures, so the last one has its padding too.
Scratch::Scratch(std::int64_t count, const Datatype& type) {
  constexpr std::int64_t alignment = alignof(std::max_align_t);
  // With a negative extent, the last element lies lowest.
  const std::int64_t last = std::max<std::int64_t>(count - 1, 0) * type.extent();
  const std::int64_t lowest =
      (type.true_lower_bound() + std::min<std::int64_t>(last, 0)) & -alignment;
  const std::int64_t highest = type.true_lower_bound() + std::max<std::int64_t>(last, 0) +
                               std::max(type.true_extent(), type.extent());
  bytes_ = count > 0 ? highest - lowest + alignment : 1;
  memory_ = pool.take(bytes_);
  buffer_ = {displaced(memory_, -lowest), count, &type};
}

Scratch::~Scratch() { pool.give_back(memory_, bytes_); }

}  // namespace tagline::coll
