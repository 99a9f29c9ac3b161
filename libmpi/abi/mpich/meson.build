mpich_code = static_library('mpich_additions', 'cxx_bindings.cpp', 'extensions.cpp', 'symbols.cpp',
  legacy_sources, kwargs: abi_code_options)

# Debian calls it libmpich. A preloaded library stands in only for its own soname, so there are two.
foreach name : ['mpich', 'mpi']
  mpich_library = shared_library(name, objects: mpich_code.extract_all_objects(recursive: false),
    soversion: '12', install_dir: get_option('libdir') / 'tagline/mpich', kwargs: abi_options)
  abi_libraries += mpich_library
endforeach
