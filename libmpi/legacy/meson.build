# What the MPICH and Open MPI libraries both add to the standard.
legacy_sources = files('removed.cpp')
# All of a library that stands in for one of their Fortran libraries.
companion_source = files('companion.cpp')
