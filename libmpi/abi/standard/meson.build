standard_library = shared_library('mpi_abi', soversion: '1', kwargs: abi_options)
abi_libraries += standard_library

if has_fortran
  abi_libraries += shared_library('mpifort_abi', custom_target(kwargs: module_options),
    link_with: standard_library, link_language: 'c', soversion: '1', install: true)
endif
