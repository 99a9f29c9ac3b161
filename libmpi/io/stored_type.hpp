// Datatypes as they lie in a file whose data representation is not that of memory (section 14.5.1).
#pragma once

#include "runtime/io/representation.hpp"

namespace tagline {

// It repeats the calls that built the type, with the representation's sizes and no padding. So
// what counts extents is scaled, and what counts bytes is not. The result's elements are bytes.
Ref<const Datatype> stored_type(const Datatype& type, const io::Representation& representation);

}  // namespace tagline
