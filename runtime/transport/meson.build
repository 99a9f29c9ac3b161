runtime_sources += files(
  'directory.cpp',
  'interfaces.cpp',
  'messages.cpp',
  'notes.cpp',
  'other_jobs.cpp',
  'pacing.cpp',
  'shared_region.cpp',
  'stream_type.cpp',
  'transport.cpp',
  'tuning.cpp',
  'ucx.cpp',
)
