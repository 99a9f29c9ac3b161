launcher_tests = executable('launcher_tests',
  files(
    'binding_test.cpp',
    'hosts_test.cpp',
    'mapping_test.cpp',
    'options_test.cpp',
    'pmi_server_test.cpp',
  ),
  dependencies: [catch_main, launcher],
  override_options: test_options,
)
test('parts', launcher_tests, suite: 'launcher', timeout: 120)

foreach name : ['starting', 'output', 'ending', 'substitution', 'wrappers', 'mpi_programs']
  test(name, find_program(name + '.sh'),
    suite: 'launcher', env: test_environment, depends: stage, timeout: 180)
endforeach
test('other MPIs under mpiexec', find_program('mpi_programs.sh'),
  suite: 'interop', env: interop_environment, depends: stage, timeout: 180)
foreach name : ['placement', 'schedulers', 'foreign_options']
  test(name, find_program(name + '.sh'),
    suite: 'launcher', env: test_environment, depends: stage, timeout: 180)
endforeach
foreach name : ['placement', 'foreign_options']
  test(name + ' of other launchers', find_program(name + '.sh'),
    suite: 'interop', env: interop_environment, depends: stage, timeout: 300)
endforeach
