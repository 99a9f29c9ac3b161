// A datatype as bytes, so that another process of the job can lay data out with it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/datatype/datatype.hpp"

namespace tagline {

// Its length follows the type's description, not its counts: 8 bytes for a predefined type. Not for
// custom types.
std::vector<std::byte> describe(const Datatype& type);

// A committed type with the same bounds, layout and element(). If the original mixes predefined
// types, this one's signature is bytes. The description may have any alignment.
Ref<const Datatype> rebuild(std::span<const std::byte> description);

}  // namespace tagline
