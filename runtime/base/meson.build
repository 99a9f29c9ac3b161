runtime_sources += files(
  'attributes.cpp',
  'error.cpp',
  'info.cpp',
  'log.cpp',
  'pool.cpp',
  'settings.cpp',
  'text.cpp',
)
