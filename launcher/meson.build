launcher_library = static_library('launcher',
  files(
    'command/allocation.cpp',
    'command/config_file.cpp',
    'command/host_list.cpp',
    'command/information.cpp',
    'command/options.cpp',
    'command/rank_environment.cpp',
    'deadlock/detector.cpp',
    'deadlock/report.cpp',
    'deadlock/rows.cpp',
    'deadlock/snapshot_collector.cpp',
    'host/binding.cpp',
    'host/cpus.cpp',
    'host/elf_file.cpp',
    'host/local_host.cpp',
    'host/process_channel.cpp',
    'host/reconnect_listener.cpp',
    'host/spawn.cpp',
    'host/substitution.cpp',
    'job/job.cpp',
    'job/job_spec.cpp',
    'job/mapper.cpp',
    'job/output.cpp',
    'job/pmi_server.cpp',
    'job/singleton.cpp',
    'job/supervisor.cpp',
    'remote/agent.cpp',
    'remote/cluster.cpp',
    'remote/input_relay.cpp',
    'remote/link.cpp',
    'remote/remote_host.cpp',
    'remote/route.cpp',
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
mpicc = executable('mpicc', 'wrapper/mpicc.cpp',
  link_with: wrapper, dependencies: runtime, link_args: static_cxx, install: true)
mpicxx = executable('mpicxx', 'wrapper/mpicxx.cpp',
  link_with: wrapper, dependencies: runtime, link_args: static_cxx, install: true)
install_symlink('mpirun', pointing_to: 'mpiexec', install_dir: get_option('bindir'))
install_symlink('mpic++', pointing_to: 'mpicxx', install_dir: get_option('bindir'))

audit_module = shared_module('audit', 'host/audit.c',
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
foreach name : ['mpi-c.pc', 'mpi-cxx.pc']
  package_files += configure_file(input: 'wrapper/mpi.pc.in', output: name,
    configuration: {
      'prefix': get_option('libdir').startswith('/') ? get_option('prefix') : package_prefix,
      'includedir': '${prefix}' / get_option('includedir'),
      'libdir': '${prefix}' / get_option('libdir'),
      'version': meson.project_version(),
    },
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endforeach

install_man('man/mpiexec.1', 'man/mpicc.1')
foreach alias, page : {'mpirun': 'mpiexec', 'mpicxx': 'mpicc', 'mpic++': 'mpicc'}
  install_symlink(alias + '.1', pointing_to: page + '.1', install_dir: get_option('mandir') / 'man1')
endforeach
