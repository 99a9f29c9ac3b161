soak_options = {
  'include_directories': [root_include, include_directories('../../include')],
  'dependencies': threads,
  'link_with': standard_library,
}
soak = executable('soak', 'soak.cpp', 'activities.cpp', kwargs: soak_options,
  override_options: test_options)
flood = executable('flood', 'flood.c', kwargs: soak_options)

# Name, suite, shared memory, arguments of mpiexec, and seconds allowed.
foreach run : [
  ['soak briefly', ['soak', 'threaded'], 'on', [soak, '2'], 200],
  ['soak briefly over tcp', 'soak', 'off', [soak, '2'], 200],
  ['flood briefly', 'soak', 'on', [flood, '100000'], 200],
  ['soak', 'long', 'on', [soak, '1200'], 1500],
  ['flood', 'long', 'on', [flood], 7200],
]
  test(run[0], find_program('run_three'),
    args: run[3],
    env: test_environment + {'TAGLINE_SHM': run[2]},
    depends: stage,
    suite: run[1],
    timeout: run[4],
    is_parallel: false,
  )
endforeach
