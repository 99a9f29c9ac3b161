# What the MPICH and Open MPI libraries both add to the standard.
fortran_routines = custom_target('fortran_routines',
  input: ['fortran_routines.sed', '../../include/mpi-functions.h'],
  output: 'fortran_routines.def',
  command: [find_program('sed'), '-nE', '-f', '@INPUT0@', '@INPUT1@'],
  capture: true,
)
legacy_sources = [files('fortran.cpp', 'removed.cpp'), fortran_routines]
