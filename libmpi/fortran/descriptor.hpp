// What gfortran passes for a dummy argument of assumed rank, unless the procedure is BIND(C). The
// layout is that of its version 8 and later.
#pragma once

#include <cstddef>

namespace tagline::fortran {

struct Descriptor {
  struct Dimension {
    // It is -1 for the last dimension of an array of assumed size.
    std::ptrdiff_t extent() const { return upper_bound - lower_bound + 1; }

    std::ptrdiff_t stride;
    std::ptrdiff_t lower_bound;
    std::ptrdiff_t upper_bound;
  };

  // Elements lie farther apart than their size if they are components of a derived type.
  std::ptrdiff_t stride_in_bytes(int dimension) const {
    return dimensions[dimension].stride * (span > 0 ? span : element_size);
  }

  // The usual way of being contiguous, which takes few registers to see.
  bool is_like_whole_array() const {
    std::ptrdiff_t elements = 1;
    for (const Dimension* one = dimensions; one != dimensions + rank; ++one) {
      if (one->stride != elements || span != element_size) return false;
      elements *= one->extent();
    }
    return true;
  }

  bool is_contiguous() const {
    bool has_gaps = false;
    std::ptrdiff_t size = element_size;
    for (int i = 0; i < rank; ++i) {
      const std::ptrdiff_t extent = dimensions[i].extent();
      has_gaps |= extent > 1 && stride_in_bytes(i) != size;
      size *= extent > 0 ? extent : 0;
    }
    return !has_gaps || size == 0;
  }

  void* base;  // Of the first element.
  std::ptrdiff_t offset;
  std::ptrdiff_t element_size;
  int version;
  unsigned char rank;
  unsigned char type;
  short attribute;
  std::ptrdiff_t span;
  Dimension dimensions[15];  // Only `rank` of them exist.
};

}  // namespace tagline::fortran
