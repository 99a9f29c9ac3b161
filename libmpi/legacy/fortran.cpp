// The routines of mpif.h. They take the place of the Fortran library's where a C program has
// started MPI and then calls Fortran code, as PETSc does with MUMPS.
#include "libmpi/legacy/fortran.hpp"

#include "libmpi/legacy/fortran_names.def"
