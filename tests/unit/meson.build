unit_tests = executable('unit_tests',
  files(
    'channel_test.cpp',
    'custom_stream_test.cpp',
    'datatype_test.cpp',
    'flow_control_test.cpp',
    'reduction_test.cpp',
    'settings_test.cpp',
    'cached_copy_test.cpp',
    'shared_writer_test.cpp',
    'tuning_test.cpp',
    'type_model.cpp',
  ),
  dependencies: [catch_main, runtime],
  override_options: test_options,
)
test('unit', unit_tests, suite: 'unit', timeout: 300)
