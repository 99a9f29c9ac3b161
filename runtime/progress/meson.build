runtime_sources += files(
  'engine_lock.cpp',
  'progress.cpp',
  'request.cpp',
  'sleepers.cpp',
)
