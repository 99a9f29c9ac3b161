runtime_sources += files(
  'interfaces.cpp',
  'messages.cpp',
  'notes.cpp',
  'pacing.cpp',
  'shared_region.cpp',
  'stream_type.cpp',
  'transport.cpp',
  'tuning.cpp',
  'ucx.cpp',
)
