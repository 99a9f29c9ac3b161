launcher_library = static_library('launcher',
  files(
    'command/allocation.cpp',
    'command/backtrace.cpp',
    'command/command_line.cpp',
    'command/config_file.cpp',
    'command/foreign_options.cpp',
    'command/foreign_variables.cpp',
    'command/given.cpp',
    'command/host_choice.cpp',
    'command/host_list.cpp',
    'command/information.cpp',
    'command/intel_pinning.cpp',
    'command/launcher_choice.cpp',
    'command/node_list.cpp',
    'command/option_table.cpp',
    'command/options.cpp',
    'command/placement_policy.cpp',
    'command/rank_environment.cpp',
    'command/rank_file.cpp',
    'command/stream_options.cpp',
    'deadlock/collector.cpp',
    'deadlock/reporter.cpp',
    'deadlock/stacks.cpp',
    'host/binding.cpp',
    'host/cpus.cpp',
    'host/domains.cpp',
    'host/elf_file.cpp',
    'host/local_host.cpp',
    'host/network_interface.cpp',
    'host/process_channel.cpp',
    'host/rank_variables.cpp',
    'host/reconnect_listener.cpp',
    'host/record_files.cpp',
    'host/spawn.cpp',
    'host/substitution.cpp',
    'host/topology.cpp',
    'job/failure_relay.cpp',
    'job/job.cpp',
    'job/job_spec.cpp',
    'job/map_report.cpp',
    'job/mapper.cpp',
    'job/output.cpp',
    'job/output_pattern.cpp',
    'job/pmi_server.cpp',
    'job/singleton.cpp',
    'job/supervisor.cpp',
    'remote/agent.cpp',
    'remote/cluster.cpp',
    'remote/input_relay.cpp',
    'remote/link.cpp',
    'remote/remote_host.cpp',
    'remote/route.cpp',
    'remote/shared_input.cpp',
    'remote/slurm_gpus.cpp',
    'system/connection.cpp',
    'system/event_loop.cpp',
    'system/process_tree.cpp',
    'system/processes.cpp',
    'system/segments.cpp',
    'system/signals.cpp',
    'system/sink.cpp',
  ),
  include_directories: root_include,
  dependencies: [hwloc, libelf],
)
launcher = declare_dependency(
  link_with: launcher_library,
  dependencies: [runtime, hwloc, libelf, cxx.find_library('util', required: false)],
)

# Loading the C++ library would take about as long as the rest of mpiexec's work. And a rank may run
# these programs with an older one on its library path.
static_cxx = get_option('b_sanitize') != 'none' ? [] : cxx.get_supported_link_arguments(
  '-static-libstdc++', '-static-libgcc')

run_path = []
foreach package : [hwloc, libelf]
  folder = package.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib')
  run_path += folder.startswith('/usr/lib') or folder.startswith('/lib') ? [] : [folder]
endforeach

mpiexec = executable('mpiexec', 'mpiexec.cpp',
  dependencies: launcher, link_args: static_cxx, install: true,
  install_rpath: ':'.join(run_path))
# The wrappers need neither hwloc nor libelf.
wrapper = static_library('wrapper', 'wrapper/wrapper.cpp', include_directories: root_include)
wrappers = []
foreach name : ['mpicc', 'mpicxx'] + (has_fortran ? ['mpifort'] : [])
  wrappers += executable(name, f'wrapper/@name@.cpp',
    link_with: wrapper, dependencies: runtime, link_args: static_cxx, install: true)
endforeach
other_names = {'mpirun': 'mpiexec', 'mpic++': 'mpicxx'}
other_names += has_fortran ? {'mpif77': 'mpifort', 'mpif90': 'mpifort'} : {}
foreach name, program : other_names
  install_symlink(name, pointing_to: program, install_dir: get_option('bindir'))
endforeach

audit_module = shared_module('audit', 'host/audit.c', 'host/nested_launcher.c',
  name_prefix: '',
  include_directories: root_include,
  c_args: ['-D_GNU_SOURCE', '-ffreestanding', '-fno-stack-protector'],
  link_args: ['-nostdlib'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: get_option('libdir') / 'tagline',
)

# The prefix is given from the file's own place, so that it can be moved.
package_prefix = '${pcfiledir}/..'
foreach level : get_option('libdir').split('/')
  package_prefix += '/..'
endforeach
package_files = []
libraries_of = {
  'standard': ['-lmpi_abi', '-lmpifort_abi'],
  'mpich': ['-lmpi', '-lmpifort'],
  'openmpi': ['-lmpi', '-lmpi_mpifh'],
}
foreach abi : abis
  foreach language : ['c', 'cxx'] + (has_fortran ? ['fort'] : [])
    folder = abi == 'standard' ? '' : '/' + abi_folders[abi]
    package_files += configure_file(input: 'wrapper/mpi.pc.in',
      output: abi == 'standard' ? f'mpi-@language@.pc' : f'mpi-@language@-@abi@.pc',
      configuration: {
        'prefix': get_option('libdir').startswith('/') ? get_option('prefix') : package_prefix,
        'includedir': '${prefix}' / get_option('includedir') + folder,
        'libdir': '${prefix}' / get_option('libdir') + folder,
        'libraries': (language == 'fort' ? libraries_of[abi][1] + ' ' : '') + libraries_of[abi][0],
        'abi': abi,
        'version': meson.project_version(),
      },
      install_dir: get_option('libdir') / 'pkgconfig',
    )
  endforeach
endforeach

install_man('man/mpiexec.1', 'man/mpicc.1')
other_pages = {'mpirun': 'mpiexec', 'mpicxx': 'mpicc', 'mpic++': 'mpicc'}
other_pages += has_fortran ? {'mpifort': 'mpicc', 'mpif77': 'mpicc', 'mpif90': 'mpicc'} : {}
foreach alias, page : other_pages
  install_symlink(alias + '.1', pointing_to: page + '.1', install_dir: get_option('mandir') / 'man1')
endforeach
