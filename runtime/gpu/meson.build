runtime_sources += files(
  'cuda.cpp',
  'detection.cpp',
  'failure.cpp',
  'memory_kinds.cpp',
  'staging.cpp',
)
