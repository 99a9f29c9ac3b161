// The packaged Fortran libraries must load, since C programs such as PETSc's drag them in. But they
// look inside their own MPI's objects, so they must never run.
#pragma once

#include "libmpi/support/loaded_libraries.hpp"

// Exports a function that ends the job with a message about Fortran.
#define FORTRAN_SYMBOL(name) \
  extern "C" [[gnu::visibility("default")]] void name() { tagline::refuse_fortran(); }
