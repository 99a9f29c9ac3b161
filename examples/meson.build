# The examples are plain MPI, so any library's mpicc builds them too, if it has the extensions they use.
example_names = [
  'array_file',
  'custom_packing',
  'custom_regions',
  'halo_exchange',
  'hello_world',
  'mprobe',
  'osu_bw',
  'osu_latency',
  'probe',
  'ring',
  'worker_pool',
]
foreach name : example_names
  executable(name, name + '.c',
    include_directories: include_directories('../include'), link_with: standard_library)
endforeach
