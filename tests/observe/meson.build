foreach name : ['checks', 'failures', 'profile']
  test('observe ' + name, find_program(name + '.sh'),
    suite: 'observe', env: test_environment, depends: stage, timeout: 200)
endforeach
test('report', executable('report', 'report_test.cpp',
    dependencies: [runtime, catch_main], override_options: test_options),
  suite: 'unit')
test('profile under other launchers', find_program('profile.sh'),
  suite: 'interop', env: interop_environment, depends: stage, timeout: 200)
test('profile in a browser', find_program('browser.sh'),
  suite: 'long', env: test_environment, depends: stage, timeout: 600)
