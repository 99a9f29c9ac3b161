# What the MPICH and Open MPI libraries both add to the standard.
configure_file(output: 'fortran_names.def', command: [generate_c, 'fortran_names'], capture: true)
legacy_sources = files('fortran.cpp', 'removed.cpp')
