project('tagline', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'c_std=gnu11', 'cpp_std=c++20', 'warning_level=2', 'optimization=2', 'debug=false',
    'libdir=lib',
    # Most of a file's compile time goes to the standard headers, so files are compiled in batches.
    'unity=on', 'unity_size=50',
  ],
)

cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
add_project_arguments('-Wshadow', '-Wno-missing-field-initializers', language: 'cpp')
# GCC takes every source of a unity build for a header, whose types must not be local to it.
add_project_arguments(cxx.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')
# Joining two fields into one vector load stalls until both stores have reached the cache, and so
# behind any store to another core's memory. Loops are still vectorised.
add_project_arguments(
  cxx.get_supported_arguments('-fno-tree-slp-vectorize', '-fno-semantic-interposition'),
  language: 'cpp')

# Only the modules need a Fortran compiler. The routines behind them are C++, and read gfortran's
# array descriptors.
has_fortran = add_languages('fortran', native: false, required: get_option('fortran'))
if has_fortran
  fc = meson.get_compiler('fortran')
  has_fortran = get_option('fortran').require(fc.get_id() == 'gcc' and cc.sizeof('void*') == 8,
    error_message: 'the Fortran modules need gfortran and a 64-bit system').allowed()
endif

threads = dependency('threads')
dl = cxx.find_library('dl', required: false)
hwloc = dependency('hwloc', version: '>=2.0')
libelf = dependency('libelf')
ucx = dependency('ucx', version: '>=1.13')
# UCX is loaded when MPI starts (see runtime/transport/ucx/library.hpp), so only its headers are used here.
ucx_headers = ucx.partial_dependency(compile_args: true, includes: true).as_system()

root_include = include_directories('.')

abis = ['standard']
foreach abi : get_option('abis')
  abis += abi in abis ? [] : [abi]
endforeach
# Where an ABI's headers and libraries are installed, below their usual folders.
abi_folders = {'standard': '', 'mpich': 'tagline/mpich', 'openmpi': 'tagline/openmpi'}

subdir('libmpi/generate')
subdir('include')
subdir('runtime')
subdir('launcher')
subdir('libmpi')
subdir('examples')

catch2 = dependency('catch2', required: get_option('tests'))
if catch2.found()
  subdir('tests')
endif
