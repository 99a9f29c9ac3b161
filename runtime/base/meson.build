runtime_sources += files(
  'advice.cpp',
  'attributes.cpp',
  'error.cpp',
  'info.cpp',
  'log.cpp',
  'machine.cpp',
  'pool.cpp',
  'settings.cpp',
  'text.cpp',
)
