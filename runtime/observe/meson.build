runtime_sources += files(
  'crash.cpp',
  'helper_program.cpp',
  'hook.cpp',
  'profile/profiler.cpp',
  'profile/quick_clock.cpp',
  'profile/record_file.cpp',
  'profile/recording.cpp',
  'profile/tables.cpp',
  'profile/tracer.cpp',
)
