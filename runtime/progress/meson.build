runtime_sources += files(
  'helper_thread.cpp',
  'operation_queue.cpp',
  'progress.cpp',
  'sleepers.cpp',
)
