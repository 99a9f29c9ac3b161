# Debian calls it libmpich. A preloaded library stands in only for its own soname, so there are two.
foreach name : ['mpich', 'mpi']
  mpich_library = shared_library(name, 'symbols.cpp',
    soversion: '12', install_dir: get_option('libdir') / 'tagline/mpich', kwargs: abi_options)
  abi_libraries += mpich_library
endforeach
