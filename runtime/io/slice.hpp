// A range of a datatype's packed bytes, as a datatype of its own.
#pragma once

#include "runtime/datatype/runs.hpp"

namespace tagline::io {

// The bytes [offset, offset + length) of an endless row of `type` that starts at `origin`. The
// length is positive. It shares the parts of the layout that it covers whole. It serves only for
// moving bytes with a count of one, so its bounds are those of its first byte and its size.
Ref<const Datatype> slice(const Datatype& type, std::int64_t origin, std::int64_t offset,
                          std::int64_t length);

}  // namespace tagline::io
