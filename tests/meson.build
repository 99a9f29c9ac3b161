# Optimising the tests would take longer than it saves.
test_options = ['optimization=0']

catch_library = static_library('catch', 'support/run_catch.cpp',
  include_directories: root_include, dependencies: catch2, override_options: test_options)
catch = declare_dependency(
  link_with: catch_library, include_directories: root_include, dependencies: catch2)
catch_main = declare_dependency(sources: files('support/main.cpp'), dependencies: catch)

# Tests run the product as it is installed.
stage = custom_target('stage',
  output: 'stage.stamp',
  command: [
    files('support/stage'), find_program('meson'), meson.project_build_root(), get_option('prefix'),
    '@OUTPUT@',
  ],
  depends: [abi_libraries, mpiexec, wrappers, audit_module, bookmark],
  depend_files: public_headers,
  build_by_default: true,
)
stage_folder = meson.project_build_root() / 'stage'
test_environment = {'STAGE': stage_folder, 'UCX_NET_DEVICES': 'lo'}
interop_environment = test_environment + {'CASES': 'interop'}

# The suite 'long' runs only when it is asked for by name.
add_test_setup('usual', exclude_suites: 'long', is_default: true)

subdir('unit')
subdir('mpi')
subdir('gpu')
subdir('deadlock')
subdir('launcher')
subdir('abi')
subdir('examples')
subdir('interop')
subdir('fortran')
subdir('cluster')
subdir('dynamic')
subdir('faults')
subdir('restricted')
subdir('guest')
subdir('observe')
subdir('soak')
subdir('scale')
subdir('simulation')
subdir('fuzz')
