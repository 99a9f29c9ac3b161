// Where only the C library is preloaded, the other MPI's own Fortran library is loaded too.
// Tagline's routines take the place of its routines, but the loader still wants what it imports.
#pragma once

#include "libmpi/support/loaded_libraries.hpp"

// Only a routine that Tagline lacks can lead to such a function.
#define LOAD_ONLY(name) \
  extern "C" [[gnu::visibility("default")]] void name() { tagline::refuse_foreign_call(#name); }
