deadlock_parts = executable('deadlock_parts', 'parts_test.cpp', 'model_job.cpp', 'protocol_test.cpp',
  dependencies: [catch_main, launcher], override_options: test_options)
test('parts', deadlock_parts, suite: 'deadlock')

# The reports are checked for these programs' functions and lines.
deadlock_programs = []
foreach name : ['stuck', 'healthy', 'random_program']
  deadlock_programs += executable(name, name + '.cpp',
    include_directories: [root_include, include_directories('../../include')],
    dependencies: threads,
    link_with: standard_library,
    override_options: test_options + ['debug=true'],
  )
endforeach

# Ranks wait in another way where they outnumber the cores, which depends on the machine.
foreach run : [
  ['stuck', 'on'], ['stuck', 'off'], ['healthy', 'on'], ['healthy', 'off'],
  ['mpiexec', 'auto'], ['random_programs', 'auto'], ['random_kills', 'auto'],
]
  test('@0@, crowded @1@'.format(run[0], run[1]), find_program(run[0] + '.sh'),
    suite: 'deadlock',
    env: test_environment + {'PROGRAMS': meson.current_build_dir(), 'TAGLINE_CROWDED': run[1]},
    depends: [stage, deadlock_programs],
    timeout: 200,
  )
endforeach
