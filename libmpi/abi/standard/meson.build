standard_library = shared_library('mpi_abi', soversion: '1', kwargs: abi_options)
abi_libraries += standard_library
