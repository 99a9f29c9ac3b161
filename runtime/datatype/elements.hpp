// Counting the basic elements of a message, which may end inside a datatype (section 5.1.11).
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/datatype/datatype.hpp"

namespace tagline {

// Nothing if the bytes end inside a basic element.
std::optional<std::int64_t> basic_elements_in(const Datatype& type, std::int64_t bytes);
std::int64_t bytes_of_basic_elements(const Datatype& type, std::int64_t elements);

}  // namespace tagline
