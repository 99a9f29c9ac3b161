#include "runtime/coll/scratch.hpp"

#include <algorithm>

#include "runtime/base/pool.hpp"

namespace tagline::coll {

Scratch::Scratch(std::int64_t count, const Datatype& type) {
  // With a negative extent, the last element lies lowest. The base stays aligned.
  const std::int64_t last = std::max<std::int64_t>(count - 1, 0) * type.extent();
  const std::int64_t lowest = (type.true_lower_bound() + std::min<std::int64_t>(last, 0)) & ~15;
  const std::int64_t highest =
      type.true_lower_bound() + type.true_extent() + std::max<std::int64_t>(last, 0);
  bytes_ = std::max<std::int64_t>(highest - lowest, 1);
  memory_ = pool.take(bytes_);
  buffer_ = {displaced(memory_, -lowest), count, &type};
}

Scratch::~Scratch() { pool.give_back(memory_, bytes_); }

}  // namespace tagline::coll
