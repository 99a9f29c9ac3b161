# The Fortran routines are C++, and part of each ABI's library. These are the hand-written ones, and
# what the generated ones call.
fortran_sources = files(
  'arguments.cpp',
  'attributes.cpp',
  'callbacks.cpp',
  'section.cpp',
  'section_call.cpp',
  'section_copies.cpp',
  'sentinels.cpp',
  'standalone.cpp',
  'strings.cpp',
  'units.cpp',
)
configure_file(input: fortran_generators, output: 'irregular_routines.hpp',
  command: [generate_fortran, 'irregular'], capture: true)

# What mpif.h and the modules are made from, besides the function table and mpi.h.
module_sources = files(
  '../abi/mpich/sentinels.def',
  '../abi/openmpi/numbered_handles.hpp',
  'modules/extensions.f90',
  'modules/mpi.f90',
  'modules/mpi_f08.f90',
  'modules/mpif.h.in',
  'modules/tagline_mpi_shared.f90',
)
module_compiler = has_fortran ? fc.cmd_array() : []
module_compiler += ['-O2', '-fPIC', '-Wall', '-Wno-c-binding-type', get_option('werror') ? '-Werror' : []]
