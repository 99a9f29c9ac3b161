openmpi_library = shared_library('mpi', 'symbols.cpp',
  soversion: '40', install_dir: get_option('libdir') / 'tagline/openmpi', kwargs: abi_options)
abi_libraries += openmpi_library
