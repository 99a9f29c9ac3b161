runtime_sources += files(
  'caller.cpp',
  'operation_queue.cpp',
  'progress.cpp',
  'sleepers.cpp',
)
