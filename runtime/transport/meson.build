runtime_sources += files(
  'messages.cpp',
  'notes.cpp',
  'pacing.cpp',
  'shared_region.cpp',
  'stream_type.cpp',
  'transport.cpp',
  'tuning.cpp',
  'ucx.cpp',
)
