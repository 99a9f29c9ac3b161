unit_tests = executable('unit_tests',
  files(
    'settings_test.cpp',
  ),
  dependencies: [catch_main, runtime],
  override_options: test_options,
)
test('unit', unit_tests, suite: 'unit', timeout: 300)
