gpu_options = {
  'include_directories': [root_include, include_directories('../../libmpi/abi/standard', '../../include')],
  'override_options': test_options,
}
stand_in = shared_library('cuda', 'stand_in.cpp', 'stand_in_rest.c',
  soversion: '1', dependencies: [threads, dl], kwargs: gpu_options + {'override_options': ['optimization=1']})
management = shared_library('nvidia-ml', 'stand_in_rest.c', soversion: '1')

shim_functions = configure_file(input: ['generate_shim.py', '../../libmpi/functions.def'],
  output: 'shim_functions.hpp', command: [find_program('python3'), '-B', '@INPUT0@', '@INPUT1@'], capture: true)
shim = shared_module('shim', 'shim.cpp', link_with: [stand_in, standard_library], kwargs: gpu_options)

# It has the stand-in only by its run path, so LD_LIBRARY_PATH can give it a real driver.
gpu_program = executable('buffers', 'buffers_test.cpp', 'driver_test.cpp', '../mpi/main.cpp',
  dependencies: catch, link_with: [stand_in, standard_library], link_args: '-Wl,--enable-new-dtags',
  kwargs: gpu_options)
late_driver = executable('late_driver', 'late_driver.c',
  dependencies: dl, link_with: standard_library, kwargs: gpu_options)

gpu_test = {'suite': 'gpu', 'depends': [stage, shim, management, late_driver], 'timeout': 200, 'is_parallel': false}
gpu_environment = test_environment + {'LD_LIBRARY_PATH': meson.current_build_dir()}
staged = {'TAGLINE_GPU_DIRECT': 'off'}
ways = {'staged': staged}
if ucx.version().version_compare('>=1.19') and import('fs').exists(
    ucx.get_variable(pkgconfig: 'libdir') / 'ucx/libuct_cuda.so.0')
  ways += {'direct': {'TEST_GPU_DIRECT': '1'}}
endif

test('finding the driver', find_program('detection.sh'),
  env: test_environment + {'PROGRAMS': meson.current_build_dir()}, kwargs: gpu_test)
if abis.contains('mpich') and abis.contains('openmpi')
  test('mpi4py with GPU buffers', find_program('mpi4py.sh'),
    env: gpu_environment, kwargs: gpu_test + {'suite': 'interop'})
endif
test('GPU buffers after a reset', run_job, args: ['shm', '2', gpu_program, '[reset]'],
  env: gpu_environment + staged, kwargs: gpu_test)
test('GPU buffers under --check', run_job, args: ['shm', '2', gpu_program, '~[stand-in]~[.]'],
  env: gpu_environment + {'TAGLINE_CHECK': 'on'}, kwargs: gpu_test)

foreach way, environment : ways
  foreach transport, ranks : {'shm': '3', 'tcp': '2'}
    test(f'GPU buffers @transport@ @way@', run_job, args: [transport, ranks, gpu_program],
      env: gpu_environment + environment, kwargs: gpu_test)
  endforeach
endforeach

# The other suites, with their buffers in device memory. A sanitizer must be the first library.
foreach name : get_option('b_sanitize') != 'none' ? [] : [
  'point_to_point', 'partitioned', 'collectives', 'datatypes', 'windows', 'accumulates', 'files',
]
  runs = [['shm', '2', 'all', {}], ['shm', name == 'files' ? '2' : '3', 'even', {}], ['tcp', '2', 'all', {}]]
  if name == 'collectives'
    runs += [
      ['shm', '4', 'even', at_once + {'TAGLINE_CROWDED': 'off'}],
      ['shm', '5', 'even', {'TAGLINE_COLL_HOST_SIZE': '2', 'TAGLINE_COLL_ALGORITHM': 'long'}],
    ]
  endif
  foreach run : runs
    test('@0@ @1@ @2@ with @3@ ranks on a GPU'.format(name, run[1], run[0], run[2]), run_job,
      args: [run[0], run[1], '-x', 'LD_PRELOAD=' + shim.full_path(), standard_programs[name]],
      env: gpu_environment + mpi_suites[name].get('environment', {}) + run[3] + {'TEST_GPU_RANKS': run[2]},
      kwargs: gpu_test)
  endforeach
endforeach
