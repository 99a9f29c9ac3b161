runtime_sources += files(
  'error.cpp',
  'log.cpp',
  'pool.cpp',
  'settings.cpp',
  'text.cpp',
)
