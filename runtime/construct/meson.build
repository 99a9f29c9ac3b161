runtime_sources += files(
  'duplicate.cpp',
)
