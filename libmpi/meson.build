# The entry points are written once, and compiled once for each ABI.
entry_points = files(
  'coll/allgather.cpp',
  'coll/alltoall.cpp',
  'coll/arguments.cpp',
  'coll/broadcast.cpp',
  'coll/gather.cpp',
  'coll/neighbor.cpp',
  'coll/ops.cpp',
  'coll/reduce.cpp',
  'coll/reduce_scatter.cpp',
  'comm/attributes.cpp',
  'comm/cartesian.cpp',
  'comm/comm.cpp',
  'comm/construction.cpp',
  'comm/fault_tolerance.cpp',
  'comm/graph.cpp',
  'comm/group.cpp',
  'comm/intercomm.cpp',
  'datatype/arrays.cpp',
  'datatype/constructors.cpp',
  'datatype/custom.cpp',
  'datatype/datatype.cpp',
  'datatype/matching.cpp',
  'datatype/pack.cpp',
  'datatype/queries.cpp',
  'environment/abi_queries.cpp',
  'environment/conversions.cpp',
  'environment/environment.cpp',
  'environment/errors.cpp',
  'environment/info.cpp',
  'io/access.cpp',
  'io/file.cpp',
  'io/read.cpp',
  'io/stored_type.cpp',
  'io/view.cpp',
  'io/write.cpp',
  'p2p/buffered_send.cpp',
  'p2p/generalized_request.cpp',
  'p2p/partitioned.cpp',
  'p2p/requests.cpp',
  'p2p/send_receive.cpp',
  'p2p/status.cpp',
  'process/gpu_support.cpp',
  'process/ports.cpp',
  'process/session.cpp',
  'process/spawn.cpp',
  'process/unfreed_handles.cpp',
  'process/world_model.cpp',
  'rma/access.cpp',
  'rma/epochs.cpp',
  'rma/properties.cpp',
  'rma/window.cpp',
  'support/comm_making.cpp',
  'support/datatype_arguments.cpp',
  'support/error_codes.cpp',
  'support/error_handlers.cpp',
  'support/file_arguments.cpp',
  'support/guard.cpp',
  'support/handles.cpp',
  'support/info_arguments.cpp',
  'support/keyvals.cpp',
  'support/loaded_libraries.cpp',
  'support/send_buffers.cpp',
  'support/start_info.cpp',
  'support/user_errors.cpp',
  'tools/categories.cpp',
  'tools/control.cpp',
  'tools/enumerations.cpp',
  'tools/events.cpp',
  'tools/initialization.cpp',
  'tools/performance.cpp',
  'tools/state.cpp',
)

# These stay out of the unity build, where what GCC inlines would depend on the rest of their batch.
hot_entry_points = files(
  'p2p/completion.cpp',
  'p2p/probe.cpp',
  'p2p/receive.cpp',
  'p2p/request_list.cpp',
  'p2p/send.cpp',
)

subdir('legacy')
subdir('fortran')

# Each ABI's folder links its libraries with these options, and adds them to abi_libraries.
abi_libraries = []
foreach abi : abis
  abi_code_options = {
    'include_directories': [root_include, public_include, include_directories('abi' / abi)],
    'gnu_symbol_visibility': 'inlineshidden',
    'pic': true,
  }
  # A definition that differs from its row in functions.def, or has none, has no declaration.
  checked_options = abi_code_options + {'cpp_args': '-Werror=missing-declarations'}
  abi_code = [
    static_library('entry_points_' + abi, entry_points,
      override_options: ['unity_size=20'], kwargs: checked_options),
    static_library('hot_entry_points_' + abi, hot_entry_points,
      override_options: ['unity=off'], kwargs: checked_options),
  ]
  fortran_routines = configure_file(input: fortran_generators, output: f'fortran_routines_@abi@.cpp',
    command: [generate_fortran, 'routines', abi], capture: true)
  fortran_aliases = configure_file(input: fortran_generators, output: f'fortran_aliases_@abi@.ld',
    command: [generate_fortran, 'aliases', abi], capture: true)
  abi_code += [
    static_library('fortran_' + abi, fortran_sources, kwargs: checked_options),
    static_library('fortran_routines_' + abi, fortran_routines,
      override_options: ['unity=off'], kwargs: abi_code_options),
  ]
  exports = configure_file(output: f'exports_@abi@.map', command: [generate_c, 'exports', abi],
    capture: true)
  abi_options = {
    'link_whole': abi_code,
    'dependencies': runtime,
    'gnu_symbol_visibility': 'inlineshidden',
    # The library registers an exit handler, so it must never be unloaded.
    'link_args': [
      '-Wl,--version-script=' + meson.current_build_dir() / f'exports_@abi@.map',
      '-Wl,--no-undefined-version', '-Wl,-z,nodelete',
      '-Wl,' + meson.current_build_dir() / f'fortran_aliases_@abi@.ld',
    ],
    'link_depends': [exports, fortran_aliases],
    'install': true,
  }
  # The files of the Fortran modules have the same names for every ABI, so its folder makes them.
  # Meson's own rules for Fortran neither follow generated includes nor install modules.
  module_folder = get_option('includedir') / abi_folders[abi]
  module_options = {
    'output': ['mpif.h', 'mpif-ext.h', 'mpi.mod', 'mpi_f08.mod', 'mpi_ext.mod', 'mpi_f08_ext.mod',
               'mpi.o', 'mpi_f08.o', 'tagline_mpi_shared.o'],
    'command': [build_modules, abi, abi_headers[abi][0], '@OUTDIR@', module_compiler],
    'depend_files': [fortran_generators, module_sources],
    'install': true,
    'install_dir': [module_folder, module_folder, module_folder, module_folder, module_folder, module_folder,
                    false, false, false],
  }
  subdir('abi' / abi)
endforeach
