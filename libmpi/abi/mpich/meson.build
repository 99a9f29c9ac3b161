mpich_code = static_library('mpich_additions', 'cxx_bindings.cpp', 'extensions.cpp', 'symbols.cpp',
  legacy_sources, kwargs: abi_code_options)

modules = has_fortran ? custom_target(kwargs: module_options) : []

# Debian calls it libmpich. A preloaded library stands in only for its own soname, so there are two.
foreach name, companion : {'mpich': 'mpichfort', 'mpi': 'mpifort'}
  mpich_library = shared_library(name, objects: mpich_code.extract_all_objects(recursive: false),
    soversion: '12', install_dir: get_option('libdir') / 'tagline/mpich', kwargs: abi_options)
  abi_libraries += mpich_library
  abi_libraries += shared_library(companion, companion_source, modules, link_with: mpich_library,
    soversion: '12', install: true, install_dir: get_option('libdir') / 'tagline/mpich',
    include_directories: abi_code_options['include_directories'])
endforeach
