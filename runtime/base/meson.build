runtime_sources += files(
  'attributes.cpp',
  'error.cpp',
  'info.cpp',
  'log.cpp',
  'machine.cpp',
  'pool.cpp',
  'settings.cpp',
  'text.cpp',
)
