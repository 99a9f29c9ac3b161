// A library with the soname of one of the other MPI's Fortran libraries. The routines are in the C
// library, so that preloading that one is enough.
#include "libmpi/fortran/sentinels.hpp"

namespace {

// Fortran code that is loaded with dlopen has common blocks of its own, which the C library does
// not see if it was loaded before. This library comes with that code, and does.
[[gnu::constructor]] void pass_on_sentinels() {
  tagline_adopt_sentinels(tagline::fortran::visible_sentinels);
}

}  // namespace
