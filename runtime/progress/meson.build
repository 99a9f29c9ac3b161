runtime_sources += files(
  'caller.cpp',
  'engine_lock.cpp',
  'progress.cpp',
  'request.cpp',
  'sleepers.cpp',
)
