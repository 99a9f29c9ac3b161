# Open MPI 4 has the persistent collectives of MPI 4.0 as extensions.
old_names = []
foreach collective : [
  'Allgather', 'Allgatherv', 'Allreduce', 'Alltoall', 'Alltoallv', 'Alltoallw', 'Barrier', 'Bcast',
  'Exscan', 'Gather', 'Gatherv', 'Neighbor_allgather', 'Neighbor_allgatherv', 'Neighbor_alltoall',
  'Neighbor_alltoallv', 'Neighbor_alltoallw', 'Reduce', 'Reduce_scatter', 'Reduce_scatter_block',
  'Scan', 'Scatter', 'Scatterv',
]
  foreach prefix : ['MPIX', 'PMPIX']
    old_names += f'-Wl,--defsym=@prefix@_@collective@_init=PMPI_@collective@_init'
  endforeach
endforeach

openmpi_library = shared_library('mpi', 'cxx_bindings.cpp', 'extensions.cpp', 'symbols.cpp',
  legacy_sources,
  include_directories: abi_code_options['include_directories'],
  soversion: '40',
  install_dir: get_option('libdir') / 'tagline/openmpi',
  kwargs: abi_options + {'link_args': abi_options['link_args'] + old_names},
)
abi_libraries += openmpi_library

modules = has_fortran ? custom_target(kwargs: module_options) : []
foreach companion, objects : {'mpi_mpifh': modules, 'mpi_usempi_ignore_tkr': [], 'mpi_usempif08': []}
  abi_libraries += shared_library(companion, companion_source, objects, link_with: openmpi_library,
    soversion: '40', install: true, install_dir: get_option('libdir') / 'tagline/openmpi',
    include_directories: abi_code_options['include_directories'])
endforeach
