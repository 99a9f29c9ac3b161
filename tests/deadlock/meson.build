deadlock_parts = executable('deadlock_parts', 'parts_test.cpp',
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

foreach name : ['stuck', 'healthy', 'random_programs', 'random_kills']
  test(name, find_program(name + '.sh'),
    suite: 'deadlock',
    env: test_environment + {'PROGRAMS': meson.current_build_dir()},
    depends: [stage, deadlock_programs],
    timeout: 200,
  )
endforeach
